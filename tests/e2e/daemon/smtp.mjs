// A mail server on loopback, which records what it is given.
import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';

const decodeBase64 = (text) => Buffer.from(text, 'base64').toString();

/** A header's value, unfolded and with its RFC 2047 words decoded. */
export const decodeHeader = (value) =>
  value.replace(/\r\n /g, ' ').replace(/=\?UTF-8\?B\?([^?]*)\?= ?/g, (_, word) => decodeBase64(word));

function parse(raw) {
  const end = raw.indexOf('\r\n\r\n');
  const fields = raw.slice(0, end).split(/\r\n(?! )/);
  const bytes = raw
    .slice(end + 4)
    .replace(/^\./gm, '')
    .replace(/=\r\n/g, '')
    .replace(/\r\n/g, '\n')
    .replace(/=([0-9A-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return {
    raw,
    headers: Object.fromEntries(fields.map((field) => field.split(/: (.*)/s, 2).map(decodeHeader))),
    text: Buffer.from(bytes, 'latin1').toString(),
  };
}

/**
 * With `certificate` it offers STARTTLS, or with `implicit` speaks TLS from the start.
 * `reply(line)` may give another answer to a command or to the final '.', or null for none.
 */
export async function mailServer(test, { certificate, implicit, reply = () => undefined } = {}) {
  const self = { mails: [], commands: [], reply };
  function converse(socket) {
    const mail = { secure: Boolean(socket.encrypted), to: [] };
    let pending = '';
    let body;
    function answer(line) {
      const [verb, address] = [line.split(' ')[0], /<(.*)>/.exec(line)?.[1]];
      if (verb === 'EHLO')
        return `250-test\r\n${certificate && !mail.secure ? '250-STARTTLS\r\n' : ''}250 AUTH PLAIN`;
      if (verb === 'AUTH') return '334 ';
      if (verb === 'STARTTLS') return '220 go on';
      if (verb === 'QUIT') return '221 bye';
      if (verb === 'DATA') {
        body = '';
        return '354 go on';
      }
      if (verb === 'MAIL') mail.from = address;
      else if (verb === 'RCPT') mail.to.push(address);
      else if (verb === '.') self.mails.push({ ...mail, ...parse(mail.raw) });
      else if ((mail.login = decodeBase64(line).split('\0').slice(1))) return '235 welcome';
      return '250 ok';
    }
    function onData(chunk) {
      const lines = (pending + chunk.toString('latin1')).split('\r\n');
      pending = lines.pop();
      for (const line of lines) {
        if (body !== undefined && line !== '.') {
          body += `${line}\r\n`;
          continue;
        }
        [mail.raw, body] = [body, undefined];
        self.commands.push(line);
        const other = self.reply(line);
        if (other !== null) socket.write(`${other ?? answer(line)}\r\n`);
        if (line === 'STARTTLS')
          converse(new tls.TLSSocket(socket.off('data', onData), { isServer: true, ...certificate }));
      }
    }
    socket.on('data', onData).on('error', () => {});
    test.after(() => socket.destroy());
  }
  const server = (implicit ? tls : net).createServer({ ...certificate }, (socket) => {
    socket.write('220 test\r\n');
    converse(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => void server.close());
  self.address = `127.0.0.1:${server.address().port}`;
  return self;
}
