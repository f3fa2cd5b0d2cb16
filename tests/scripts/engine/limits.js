// Meeting a limit is an error that a script can catch.
function grow() {
  for (let text = 'x'.repeat(10000); ; ) text += text;
}

for (const exceed of [grow, () => 'x'.repeat(2 ** 31), () => new Array(2 ** 32), () => new ArrayBuffer(2 ** 53)]) {
  try {
    exceed();
  } catch (error) {
    console.log(error.name, error.constructor === RangeError, error.stack.startsWith(`${error}\n    at `));
  }
}
console.log(typeof InternalError, Object.assign(class {}, { fileName: 'a.js' }).fileName);
