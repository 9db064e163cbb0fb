// Draws as a browser's canvas does, into an SVG.
import { withXmlCharacters } from '../../core/basics/escape-user-text.js';
import type { Path, Pen } from './pen.js';

const ANCHORS: Record<string, string> = { left: 'start', center: 'middle', right: 'end' };
/** Of the font's size: about how wide a character is. */
const CHARACTER_WIDTH = 0.6;

const px = (...values: number[]): string => values.map((value) => Math.round(100 * value) / 100).join(' ');
const escaped = (text: string): string =>
  withXmlCharacters(text).replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export class SvgPath implements Path {
  data = '';

  moveTo(x: number, y: number): void {
    this.data += `M${px(x, y)}`;
  }

  lineTo(x: number, y: number): void {
    this.data += `${this.data ? 'L' : 'M'}${px(x, y)}`;
  }

  closePath(): void {
    this.data += 'Z';
  }

  rect(x: number, y: number, width: number, height: number): void {
    this.data += `M${px(x, y)}h${px(width)}v${px(height)}h${px(-width)}Z`;
  }

  roundRect(x: number, y: number, width: number, height: number, radius: number): void {
    const [left, right, top, bottom] = [x + radius, x + width - radius, y + radius, y + height - radius];
    this.moveTo(x + width, bottom);
    [right, left, left, right].forEach((centreX, corner) =>
      this.arc(centreX, corner < 2 ? bottom : top, radius, (corner * Math.PI) / 2, ((corner + 1) * Math.PI) / 2),
    );
    this.closePath();
  }

  arc(x: number, y: number, radius: number, fromRad: number, toRad: number): void {
    this.ellipse(x, y, radius, radius, 0, fromRad, toRad);
  }

  /** In halves, since an SVG's arc cannot end where it began. */
  ellipse(x: number, y: number, radiusX: number, radiusY: number, _tilt: 0, fromRad: number, toRad: number): void {
    const pointAt = (rad: number) => [x + radiusX * Math.cos(rad), y + radiusY * Math.sin(rad)] as const;
    this.lineTo(...pointAt(fromRad));
    for (const rad of [(fromRad + toRad) / 2, toRad]) this.data += `A${px(radiusX, radiusY, 0, 0, 1, ...pointAt(rad))}`;
  }
}

export class SvgPen extends SvgPath implements Pen {
  fillStyle = '#000';
  strokeStyle = '#000';
  lineWidth = 1;
  lineCap = 'butt';
  globalAlpha = 1;
  textAlign = 'left';
  /** Only its size counts. */
  font = '11px';
  private dashes: number[] = [];
  private readonly elements: string[] = [];

  setLineDash(lengths: number[]): void {
    this.dashes = lengths;
  }

  beginPath(): void {
    this.data = '';
  }

  fill({ data }: SvgPath = this): void {
    if (data) this.elements.push(`<path d="${data}" fill="${this.fillStyle}" fill-opacity="${this.globalAlpha}"/>`);
  }

  stroke({ data }: SvgPath = this): void {
    const colour = `fill="none" stroke="${this.strokeStyle}" stroke-opacity="${this.globalAlpha}"`;
    const line = `stroke-width="${px(this.lineWidth)}" stroke-linecap="${this.lineCap}" stroke-dasharray="${px(...this.dashes) || 'none'}"`;
    if (data) this.elements.push(`<path d="${data}" ${colour} ${line}/>`);
  }

  fillRect(x: number, y: number, width: number, height: number): void {
    const path = new SvgPath();
    path.rect(x, y, width, height);
    this.fill(path);
  }

  fillText(text: string, x: number, y: number, mostWidth = Infinity): void {
    const size = Math.min(parseFloat(this.font.replace('bold', '')), mostWidth / (CHARACTER_WIDTH * text.length));
    const style = `font-size="${px(size)}" text-anchor="${ANCHORS[this.textAlign]}" fill="${this.fillStyle}"`;
    this.elements.push(`<text x="${px(x)}" y="${px(y)}" ${style}>${escaped(text)}</text>`);
  }

  svg(widthPx: number, heightPx: number): string {
    const start = `<svg xmlns="http://www.w3.org/2000/svg" width="${widthPx}" height="${heightPx}" stroke-linejoin="round">`;
    return `${start}${this.elements.join('')}</svg>`;
  }
}
