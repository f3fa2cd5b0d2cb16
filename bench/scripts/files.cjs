// files.cjs FORM FILE COUNT: reads a file COUNT times in one of the ways that fs offers.
const fs = require('node:fs');

const [form, file, count] = process.argv.slice(2);
const forms = {
  sync: () => fs.readFileSync(file).length,
  text: () => fs.readFileSync(file, 'utf8').length,
  stat: () => fs.statSync(file).size,
  callback: () => new Promise((resolve) => fs.readFile(file, (error, bytes) => resolve(bytes.length))),
  promise: async () => (await fs.promises.readFile(file)).length,
  async stream() {
    let size = 0;
    for await (const chunk of fs.createReadStream(file)) size += chunk.length;
    return size;
  },
  async lines() {
    let size = 0;
    for await (const line of require('node:readline').createInterface({ input: fs.createReadStream(file) }))
      size += line.length;
    return size;
  },
};

async function main() {
  let total = 0;
  for (let round = Number(count); round > 0; round--) {
    const size = forms[form]();
    total += typeof size === 'number' ? size : await size;
  }
  console.log(String(total));
}
main();
