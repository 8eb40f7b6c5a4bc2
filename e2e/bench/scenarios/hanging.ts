import { until } from "../../support/until";
import { contest, receiveWithin, withWork, type Scenario } from "../scenario";
import { withSender } from "../sender";
import { machineNow, tenantOf } from "../workload";
import { latencyFigures, measureLatency, publishSteadily, STEADY_SECONDS } from "./latency";
import { publishSingly } from "./throughput";

const HEALTHY_PER_SECOND = 50;
/** The same for every contender, whatever its share. */
const MOST_HANGING_EVENTS = 5000;
const PATIENCE_MS = 30_000;
const BESIDE = "A healthy tenant beside a hanging one";

/** A healthy tenant alone, and then after another has published a burst to an endpoint that never answers. */
export const hanging: Scenario = (whole) =>
  contest((share, contender) =>
    withSender(contender, [whole.receiverUrl, `${whole.receiverUrl}/hang`], async (sender) => {
      const rig = withWork(share, { endpoints: 1 });
      const alone = await measureLatency(rig, sender, "A healthy tenant alone", HEALTHY_PER_SECOND);

      const burst = withWork(rig, { events: Math.min(MOST_HANGING_EVENTS, whole.work.events) });
      await publishSingly(burst, { ...sender, addresses: [sender.addresses?.[1] ?? tenantOf(1, 2)] });
      await until("a request to hang", async () => (await rig.receiver.call("countHanging", undefined)) > 0);

      const events = HEALTHY_PER_SECOND * STEADY_SECONDS;
      const send = publishSteadily(sender, HEALTHY_PER_SECOND);
      const { arrivals, sent, missing } = await receiveWithin(PATIENCE_MS, withWork(rig, { events }), send);
      // An event that has not come counts as coming now, so the latencies are then lower bounds.
      const gaveUpAt = machineNow();
      const bounded = arrivals.map((at) => at || gaveUpAt);
      return [
        ...alone,
        ...latencyFigures(BESIDE, bounded, sent, HEALTHY_PER_SECOND),
        { label: `${BESIDE}: arrived`, value: (100 * (events - missing)) / events, unit: "%" },
      ];
    }),
  )(whole);
