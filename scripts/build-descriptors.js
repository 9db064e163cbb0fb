// Writes the descriptors that reflection serves. Those that proto-loader makes up break grpcurl's JSON.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { protoPath as healthProtoPath } from 'grpc-health-check';

const root = join(import.meta.dirname, '..');
const buf = createRequire(import.meta.url).resolve('@bufbuild/buf/bin/buf');

function descriptorSetOf(directory) {
  return execFileSync(process.execPath, [buf, 'build', '--as-file-descriptor-set', '--output=-'], {
    cwd: directory,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

// Two encoded messages, end to end, are read as their merger.
const sets = [root, join(healthProtoPath, '../../..')].map(descriptorSetOf);
mkdirSync(join(root, 'dist'), { recursive: true });
writeFileSync(join(root, 'dist/descriptors.binpb'), Buffer.concat(sets));
