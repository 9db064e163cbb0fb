import { inspect } from 'node:util';
import winston from 'winston';
import type { Logger } from '../../coordinator/io-interfaces.js';

export interface LogSource {
  role: string;
  instanceId?: number;
}

export interface LogOutput extends NodeJS.WritableStream {
  isTTY?: boolean;
}

const { combine, colorize, json, printf, timestamp } = winston.format;

/** Readable lines on a terminal, JSON lines anywhere else. */
export function createLogger(source: LogSource, output: LogOutput = process.stdout): Logger {
  const logger = winston.createLogger({
    format: output.isTTY ? readableFormat(source) : combine(timestamp(), json({ deterministic: false })),
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- winston types its class as an interface
    transports: [new winston.transports.Stream({ stream: output })],
  });
  const writer = (level: string) => (message: string, fields?: object) => {
    logger.log({ level, ...(output.isTTY ? {} : source), message, ...fields });
  };
  return { info: writer('info'), warn: writer('warn'), error: writer('error') };
}

function readableFormat({ role, instanceId }: LogSource): winston.Logform.Format {
  const label = instanceId === undefined ? role : `${role} ${instanceId}`;
  return combine(
    timestamp({ format: 'HH:mm:ss.SSS' }),
    colorize(),
    printf(({ timestamp, level, message, ...fields }) => {
      const details = Object.entries(fields).map(
        ([name, value]) => `${name}=${inspect(value, { depth: 4, compact: true, breakLength: Infinity })}`,
      );
      return [timestamp, level, `[${label}]`, message, ...details].join(' ');
    }),
  );
}
