// The URLs that skip parsing come out as parsing would leave them.
const HOSTS = [
  'a',
  'a.b',
  'A.b',
  'a.',
  'a..b',
  '1.2.3.4',
  '1.2.3',
  '01.2.3.4',
  '1.2.3.256',
  'a.1',
  'a.0x1',
  '0x7f.1',
  '-',
  'a.-1',
  'xn--a',
  '.',
];
const PORTS = ['', '', ':', ':0', ':80', ':443', ':080', ':8080', ':65535', ':65536'];
const PIECES = [...'//..aZ09?#%\\ \'"<>^`{}|[]~:@&=+é\t\0', '%2e', '%2E', '%41'];

let seed = 1;
const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
const orInvalid = (action) => {
  try {
    return action();
  } catch {
    return 'invalid';
  }
};

let same = 0;
for (let i = 0; i < 1500; i++) {
  const rest = Array.from({ length: i % 5 }, () => pick(PIECES)).join('');
  const url = `${pick(['http', 'https'])}://${i % 2 ? 'a' : pick(HOSTS)}${i % 2 ? '' : pick(PORTS)}/${rest}`;
  if (orInvalid(() => new Request(url).url) === orInvalid(() => new URL(url).href)) same++;
  else console.log(url);
}
console.log(`${same} are the same`);
