// One of three services, each of which calls the next. It knows nothing of OpenTelemetry but the user's id.

const { trace } = require("@opentelemetry/api");
const express = require("express");
const log = require("pino")({}, { write() {} });

const next = process.argv[2];
const app = express();

function charge(order) {
  throw new RangeError(`order ${order} is over the card's limit`);
}

app.get("/orders/:id", (request, response, fail) => {
  if (request.query.user) trace.getActiveSpan().setAttribute("user.id", request.query.user);
  log.warn({ err: new Error("the cache is cold") }, "going on without it");
  if (!next) return charge(request.params.id);
  fetch(`${next}/orders/${request.params.id}`).then(({ status }) => {
    if (request.query.user) response.sendStatus(502);
    else fail(new Error(`the payment gave status ${status}`));
  }, fail);
});

app.use((error, request, response, pass) => {
  log.error({ err: error }, `the request failed: ${error.message}`);
  pass(error);
});

const server = app.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
process.on("SIGTERM", () => server.close().closeAllConnections());
