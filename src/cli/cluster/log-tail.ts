import { type FileHandle, open, stat } from 'node:fs/promises';

const CHUNK_BYTES = 65_536;
const NEWLINE = 0x0a;

/** The end of a log file, followed through rotation. */
export class LogTail {
  private file: FileHandle | undefined;
  /** Where the first line that has not been returned begins. */
  private position = 0;

  private readonly path: string;

  /** Rotation leaves older lines in PATH.1, PATH.2 and so on; `age` is that number. */
  constructor(
    private readonly basePath: string,
    private readonly age = 0,
  ) {
    this.path = age === 0 ? basePath : `${basePath}.${age}`;
  }

  /** Reads backwards, so a long file costs no more than a short one. */
  async lastLines(count: number): Promise<string[]> {
    const file = await this.reopen();
    if (!file) return [];
    let start = (await file.stat()).size;
    for (let newlineCount = 0; start > 0 && newlineCount <= count;) {
      const end = start;
      start = Math.max(0, end - CHUNK_BYTES);
      newlineCount += (await bytesOf(file, start, end)).filter((byte) => byte === NEWLINE).length;
    }
    this.position = start;
    const lines = await this.readOn();
    if (lines.length >= count) return lines.slice(lines.length - count);
    const older = new LogTail(this.basePath, this.age + 1);
    return (await older.lastLines(count - lines.length).finally(() => older.close())).concat(lines);
  }

  /** The whole lines since the call before. */
  async newLines(): Promise<string[]> {
    // Asked first, so that a rotation just after it cannot hide the old file's last lines.
    const named = await stat(this.path, { bigint: true }).catch(() => undefined);
    const lines = await this.readOn();
    if (!named || named.ino === (await this.file?.stat({ bigint: true }))?.ino) return lines;
    await this.reopen();
    return lines.concat(await this.readOn());
  }

  async close(): Promise<void> {
    await this.file?.close();
  }

  private async reopen(): Promise<FileHandle | undefined> {
    await this.close();
    this.position = 0;
    this.file = await open(this.path).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    });
    return this.file;
  }

  private async readOn(): Promise<string[]> {
    if (!this.file) return [];
    const { size } = await this.file.stat();
    // `pm2 flush` empties the file in place.
    if (size < this.position) this.position = 0;
    const bytes = await bytesOf(this.file, this.position, size);
    const wholeLength = bytes.lastIndexOf(NEWLINE) + 1;
    this.position += wholeLength;
    return bytes.toString('utf8', 0, wholeLength).split('\n').slice(0, -1);
  }
}

async function bytesOf(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}
