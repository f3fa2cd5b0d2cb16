process.on('rejectionHandled', () => console.log('handled late'));
process.on('unhandledRejection', (reason) => {
  console.log('unhandled ' + reason);
  if (reason === 'first') second.catch(() => console.log('caught second'));
});

Promise.reject('first');
const second = Promise.reject('second');
