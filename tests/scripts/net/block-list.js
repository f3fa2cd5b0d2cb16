// net.BlockList and net.SocketAddress, and the sockets and servers that obey a list.
const { once } = require('node:events');
const net = require('node:net');

const list = new net.BlockList();
list.addAddress('0::A', 'ipv6');
list.addRange('10.0.0.5', '10.0.1.9');
list.addSubnet('192.0.2.77', 25);
list.addCIDR('2001:db8::/33');
const copy = new net.BlockList();
copy.fromJSON(JSON.stringify(list));
console.log(list, copy.size);
const addresses =
  '::a 10.0.0.4 10.0.0.255 10.0.1.10 192.0.2.0 192.0.2.128 ::ffff:192.0.2.1 2001:db8:7fff:: 2001:db8:8000:: x';
for (const address of addresses.split(' '))
  console.log(address, copy.check(address, address.includes(':') ? 'ipv6' : 'ipv4'));
console.log(net.SocketAddress.parse('[0::1]:81'), net.SocketAddress.parse('name'), new net.SocketAddress());

(async () => {
  const blockList = new net.BlockList();
  blockList.addSubnet('127.0.0.0', 8);
  const server = net.createServer({ blockList }, () => console.log('let in'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const place = { host: '127.0.0.1', port: server.address().port };
  console.log((await once(net.connect({ ...place, blockList }), 'error'))[0].message);
  await once(net.connect(place).resume(), 'close');
  server.close();
})();
