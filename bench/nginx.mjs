// An nginx of our own on loopback, for as long as a suite runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export const answers = (port) =>
  new Promise((resolve) => {
    const socket = net.connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });

/** Runs it in `folder`, with these directives in its `http` block, and resolves once `port` answers. */
export async function runNginx(bench, folder, port, directives) {
  bench.need('nginx:nginx-light');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path temp;`);
  writeFileSync(
    path.join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr;
     events { worker_connections 4000; }
     http { sendfile on; keepalive_requests 100000000; ${temporary.join(' ')} ${directives} }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit', env });
  const ended = once(nginx, 'exit');
  bench.after(() => (nginx.kill(), ended));
  while (!(await answers(port))) {
    if (nginx.exitCode !== null) throw new Error('nginx did not start');
    await sleep(10);
  }
}
