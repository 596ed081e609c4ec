// Saves the data of a server that is stopped, and then lets the signal do what it would have done.
process.once("SIGTERM", () => {
  require("v8").takeCoverage();
  if (process.listenerCount("SIGTERM") === 0) process.kill(process.pid, "SIGTERM");
});
