// One region server, by its address, so that the page outlasts a restart.
import { address } from "../address.js";
import { ask } from "../api.js";
import { minutesPicker } from "../controls.js";
import { h, patch } from "../dom.js";
import { CHARTS, SERVER_CHARTS, SPANS_MINUTES, charts, headlines } from "../figures.js";
import { count, counted, since } from "../format.js";
import { sizeTile } from "../load.js";
import { heading, linkButton, tiles } from "../parts.js";
import { REGION, regionGrid } from "../regions.js";
import { view } from "../view.js";

/** @param {string} server */
export function serverPage(server) {
  const about = h("span");
  const summary = h("div");
  const graphs = charts([...CHARTS, ...SERVER_CHARTS]);
  const list = regionGrid(REGION.server);
  const minutes = minutesPicker(SPANS_MINUTES, () => live.refresh());

  const load = () =>
    Promise.all([
      ask("server", { server }),
      ask("figures", { server, minutes: minutes.value() }),
      ask("regions", { server }),
      ask("self"),
    ]);

  /** @param {Awaited<ReturnType<typeof load>>} answers */
  function show([{ host, webPort, startedMillis, load }, figures, regions, self]) {
    const origin = `${location.protocol}//${host.includes(":") ? `[${host}]` : host}:${webPort}`;
    // The browser may know this server by another port, as when it is in a container.
    const metrics = h("a", { href: `${server === self.address ? location.origin : origin}/metrics` }, "Metrics");
    patch(about, `Up for ${since(startedMillis)}`, webPort > 0 && [" · ", metrics]);
    const regionsTile = { label: "Regions", value: count(load.regions), note: counted(load.files, "file") };
    patch(summary, tiles([...headlines(figures), sizeTile(load), regionsTile]));
    graphs.update(figures);
    list.update(regions);
  }

  const options = { load, show, about, periodMillis: 2500, missing: "This server is not running" };
  const live = view(options, summary, graphs.element, list.element);
  const tools = [linkButton(address("/slow", { filter: server }), "Slow requests"), minutes.element];
  return [heading(server, { about, tools }), live.element];
}
