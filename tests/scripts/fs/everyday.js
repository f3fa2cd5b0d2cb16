// What scripts get back from everyday calls, failures included.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'phased-'));
process.chdir(folder);
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

console.log(fs.mkdirSync('a/b/c', { recursive: true }), fs.mkdirSync('./a/d/e', { recursive: true }));

fs.writeFileSync('.env', 'FROM_FILE="a b"\nPATH=none\n');
process.loadEnvFile();
console.log(process.env.FROM_FILE, process.env.PATH === 'none');

fs.utimesSync('.env', 1.5, new Date(1234567));
const big = fs.statSync('.env', { bigint: true });
console.log(big.atimeMs, big.atimeNs, big.mtimeMs, big.size, fs.statSync('.env').atimeMs, Object.keys(big).join());

fs.writeFileSync(Buffer.from('a/b/c/\xa9x', 'latin1'), '');
fs.writeFileSync('a/b/c/\ud800', '');
console.log(fs.readdirSync('a/b/c'), fs.readdirSync('a/b/c', 'hex'));

fs.writeFileSync('latin1.js', "module.exports = ['\xa9', 'caf\xe9'];", 'latin1');
fs.writeFileSync('place.js', "module.exports = () => { null.x; }; exports = module.exports.made = Error('x');");
const place = require(path.resolve('place.js'));
const column = (error) => Number(/place\.js:1:(\d+)/.exec(error.stack)[1]);
console.log(require(path.resolve('latin1.js')), column(place.made) >= 68 && column(place.made) <= 74);
try {
  place();
} catch (error) {
  console.log(column(error) >= 26 && column(error) <= 31);
}

const nested = (depth) => (depth ? [nested(depth - 1)] : fs.readFileSync('missing'));
try {
  nested(9);
} catch (error) {
  console.log(error.stack.split(__filename).length > 7);
}

const { O_RDONLY, ENOENT, SIGINT } = require('node:constants');
console.log(O_RDONLY, ENOENT, SIGINT);

fs.writeFileSync('a/b/module.mjs', 'export default "found";');
fs.writeFileSync('a/hider.cjs', `module.exports = new Function('name', 'return imp${'ort'}(name)');`);
fs.readFile('missing', async (error) => {
  console.log(error);
  console.log((await require(path.resolve('a/hider.cjs'))('./b/module.mjs')).default);
});
