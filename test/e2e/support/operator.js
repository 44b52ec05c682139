// Stands in for an operator that is slow to start. Its webhook admits every object, and port 9440 tells that it is up.
const http = require('node:http');
const https = require('node:https');
const { json } = require('node:stream/consumers');

async function admit(request, response) {
  const { apiVersion, kind, request: review } = await json(request);
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ apiVersion, kind, response: { uid: review.uid, allowed: true } }));
}

setTimeout(() => {
  https.createServer({ key: process.env.TLS_KEY, cert: process.env.TLS_CERT }, admit).listen(9443);
  http.createServer((_request, response) => response.end()).listen(9440, '127.0.0.1');
}, 15_000);
