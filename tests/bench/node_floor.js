// Node's http answering every request with the bytes of a file. It prints its port, and runs until it is killed.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const reply = readFileSync(process.argv[2]);
const headers = { 'Content-Type': 'application/json', 'Content-Length': reply.length };
const server = createServer((request, response) => {
  request.resume().on('end', () => response.writeHead(200, headers).end(reply));
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
