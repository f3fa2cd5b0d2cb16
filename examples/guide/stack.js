function outer() {
  setTimeout(() => console.log('timer'), 0);
  Promise.resolve().then(() => console.log('promise'));
  console.log('outer returns');
}
outer();
console.log('script ends');
