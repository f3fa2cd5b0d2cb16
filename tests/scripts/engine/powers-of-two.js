const texts = Array.from({ length: 2098 }, (_, index) => String(2 ** (index - 1074)));
console.log(2 ** -24, 2 ** 89, texts.join('').length);
console.log(texts.every((text, index) => Number(text) === 2 ** (index - 1074)));
