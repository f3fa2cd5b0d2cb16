require: [ts-node/register/transpile-only, ./hooks.js]
