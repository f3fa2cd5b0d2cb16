const heartbeat = setInterval(() => {}, 1000);
Promise.reject(new Error('no database')).then(
  () => clearInterval(heartbeat),
  (error) => console.log(error.message),
);
