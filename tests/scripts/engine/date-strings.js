const zones = `UTC Etc/GMT+3 Europe/London Europe/Berlin Asia/Kolkata Asia/Jerusalem Asia/Shanghai Australia/Adelaide
  America/Chicago America/Los_Angeles`;
for (const zone of zones.split(/\s+/)) {
  process.env.TZ = zone;
  const [winter, summer] = [new Date(2024, 0), new Date(2024, 6)];
  console.log(`${winter}`, summer.toTimeString(), Date.parse(summer) === +summer);
}
