import { readFileSync } from 'node:fs';
import type { Server } from '@grpc/grpc-js';
import { fromJSON, type MessageTypeDefinition } from '@grpc/proto-loader';
import { ReflectionService } from '@grpc/reflection';

// By way of the package's root, so that it is found from src/ as from dist/.
const DESCRIPTORS = new URL('../../../../dist/descriptors.binpb', import.meta.url);

// google.protobuf.FileDescriptorSet with its files left encoded, which is how ReflectionService takes them.
const descriptorSet = fromJSON({
  nested: { DescriptorSet: { fields: { files: { id: 1, rule: 'repeated', type: 'bytes' } } } },
}).DescriptorSet as MessageTypeDefinition<object, { files: Buffer[] }>;

export function addReflection(server: Pick<Server, 'addService'>, serviceNames: string[]): void {
  const { files } = descriptorSet.deserialize(readFileSync(DESCRIPTORS));
  const definitions = { all: { ...descriptorSet, fileDescriptorProtos: files } };
  new ReflectionService(definitions, { services: serviceNames }).addToServer(server);
}
