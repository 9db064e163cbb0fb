import { Server, ServerCredentials } from '@grpc/grpc-js';
import { bareMqttClient, ECHO } from './bare.js';

const [kind, url] = process.argv.slice(2);
process.once('disconnect', () => process.exit());

if (kind === 'grpc') {
  const server = new Server();
  server.addService({ Echo: ECHO }, { Echo: (stream) => stream.on('data', (bytes) => stream.write(bytes)) });
  server.bindAsync('127.0.0.1:0', ServerCredentials.createInsecure(), (_, port) => process.send(port));
} else {
  const client = await bareMqttClient(url);
  client.on('message', (_, payload) => client.publish('bare/ack', payload, { qos: 0 }));
  await client.subscribeAsync('bare/stop', { qos: 1 });
  process.send('subscribed');
}
