import { readFileSync } from 'node:fs';
import protobuf from 'protobufjs';
import { code, table } from '../markdown.js';

function sectionOf(file) {
  const path = `proto/pendulum/v1/${file}`;
  const { root } = protobuf.parse(readFileSync(path, 'utf8'), { alternateCommentMode: true });
  const service = root.lookup('pendulum.v1').nestedArray.find((nested) => nested instanceof protobuf.Service);
  const rows = service.methodsArray.map(({ name, requestStream, responseStream, comment }) => [
    code(name),
    requestStream ? 'both ways' : responseStream ? 'replies' : '',
    comment,
  ]);
  return [
    `## ${service.name}`,
    `[${file}](../../${path})`,
    service.comment,
    table(['Call', 'Streams', 'Effect'], rows),
  ];
}

export default () => [
  '# gRPC calls',
  ...['simulation_service.proto', 'cluster_service.proto', 'instance_service.proto'].flatMap(sectionOf),
];
