// Every server that the faults need, on the loopback of the lane's own network. It runs in served/.
import { existsSync, readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";

const PACKAGES = { left: "index.js", pnpm: "bin/pnpm.cjs", yarn: "bin/yarn.js" };
const WHEEL = "checker-1.0-py3-none-any.whl";
const LOGIN = `Basic ${btoa("dev:right")}`;

function packument(name, origin) {
  const dist = { tarball: `${origin}/${name}/-/${name}-1.0.0.tgz` };
  const version = { name, version: "1.0.0", bin: { [name]: PACKAGES[name] }, dist };
  return JSON.stringify({ name, "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } });
}

/** An npm registry, a Python index and git's plain files, in one. */
function serve(request, response) {
  const [, first, ...rest] = new URL(request.url, "http://x").pathname.split("/");
  const origin = `${request.socket.encrypted ? "https" : "http"}://${request.headers.host}`;
  if (first === "private.git" && request.headers.authorization !== LOGIN) {
    response.writeHead(401, { "WWW-Authenticate": 'Basic realm="git"' }).end();
  } else if (first.endsWith(".git")) {
    const file = ["repo.git", ...rest].join("/");
    response.writeHead(existsSync(file) ? 200 : 404).end(existsSync(file) ? readFileSync(file) : "");
  } else if (Object.hasOwn(PACKAGES, first)) {
    response.end(rest.length ? readFileSync(`${first}.tgz`) : packument(first, origin));
  } else if (first === "simple") {
    response.writeHead(200, { "Content-Type": "text/html" }).end(`<a href="/${WHEEL}">${WHEEL}</a>`);
  } else {
    response.end(first === WHEEL ? readFileSync(WHEEL) : "{}");
  }
}

const secure = (name) =>
  https.createServer({ key: readFileSync(`${name}.key`), cert: readFileSync(`${name}.pem`) }, serve);

// A proxy of another machine: it tunnels, and its own localhost has no server.
const proxy = http.createServer((request, response) => response.writeHead(502).end());
proxy.on("connect", (request, client) => {
  const server = net.connect(Number(request.url.split(":")[1]), "127.0.0.1", () => {
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(server).pipe(client);
  });
  server.on("error", () => client.destroy());
  client.on("error", () => server.destroy());
});

const SERVERS = [
  [8080, http.createServer(serve)],
  [8401, http.createServer((request, response) => response.writeHead(401).end("{}"))],
  [8443, secure("good")],
  [8444, secure("corp")],
  [8445, secure("stranger")],
  [8446, secure("expired")],
  [7890, proxy],
  [
    2200,
    net.createServer((client) =>
      client
        .on("error", () => {})
        .resume()
        .end(),
    ),
  ],
  ["../docker.sock", http.createServer((request, response) => response.end("[]"))],
];

await Promise.all(
  SERVERS.map(([place, server]) => {
    const address = typeof place === "number" ? { port: place, host: "127.0.0.1" } : { path: place };
    return new Promise((resolve) => server.listen(address, resolve));
  }),
);
console.log("ready");
