import { deploy } from "./deployment.mjs";
import { startHost } from "./host.mjs";

/** The installed host and the simulated later one, by a name for a test's title, with their options for `deployFor`. */
export const HOSTS = Object.entries({ "DSH 0.1": {}, "a simulated DSH 0.2": { later: true } });

/** A deployment that is removed when the test ends, after the hosts that were started with its `start`. */
export async function deployFor(test, options) {
  const deployment = await deploy(options);
  const hosts = [];
  test.after(async () => {
    for (const host of hosts) await host.stop();
    await deployment.remove();
  });
  deployment.start = async (...rows) => {
    hosts.push(await startHost(deployment, rows));
    return hosts.at(-1);
  };
  return deployment;
}
