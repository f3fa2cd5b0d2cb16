require: ./hooks.js
