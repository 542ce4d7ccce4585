// Prints how long a large plan takes to show, and how smoothly it scrolls.
import { expect, test } from "./playground.ts";

const changes = 10_000;

function changeOf(index) {
  const values = (revision) => ({
    id: `i-${index}`,
    instance_type: `t3.${revision}`,
    tags: Object.fromEntries(
      Array.from({ length: 12 }, (_, tag) => [`Tag${tag}`, `value ${tag} of instance ${index}`]),
    ),
    ...Object.fromEntries(
      Array.from({ length: 20 }, (_, name) => [`attribute_${name}`, `text ${name} of instance ${index}`]),
    ),
  });
  const module = `module.service_${index % 100}`;
  const address = {
    address: `${module}.aws_instance.web[${index}]`,
    mode: "managed",
    type: "aws_instance",
    name: "web",
    index,
  };
  const resource = { ...address, provider_name: "registry.terraform.io/hashicorp/aws" };
  const actions = index % 10 === 0 ? ["delete", "create"] : ["update"];
  return { module, resource, actions, before: values("small"), after: values("large") };
}

/** Holds each object four times, as Terraform writes it. */
function largePlan() {
  const all = Array.from({ length: changes }, (_, index) => changeOf(index));
  const modules = [...new Set(all.map(({ module }) => module))];
  const valuesOf = (side) => ({
    root_module: {
      child_modules: modules.map((address) => ({
        address,
        resources: all
          .filter(({ module }) => module === address)
          .map((one) => ({ ...one.resource, schema_version: 1, values: one[side], sensitive_values: {} })),
      })),
    },
  });
  return JSON.stringify({
    format_version: "1.2",
    terraform_version: "1.11.5",
    planned_values: valuesOf("after"),
    resource_changes: all.map(({ module, resource, ...change }) => ({ ...resource, module_address: module, change })),
    prior_state: { format_version: "1.0", values: valuesOf("before") },
  });
}

test("a plan JSON of 10,000 changes", async ({ app }) => {
  const plan = largePlan();
  const paths = app.write({ "plan.json": plan });
  await app.visit();

  const start = performance.now();
  await app.drop(paths);
  await app.headline.getByText(/9,?000 to change/).waitFor();
  await app.plan.locator(".entry").first().waitFor();
  const shownAfter = performance.now() - start;

  const frames = await app.plan.locator(".scroller").evaluate(async (scroller) => {
    const times = [];
    for (let frame = 0; frame <= 300; frame++) {
      scroller.scrollTop += 120;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
  });
  await expect(app.plan.locator(".entry").nth(15)).toBeInViewport();
  const percentile = (share) => frames.toSorted((a, b) => a - b)[Math.floor(frames.length * share)].toFixed(0);
  console.log(`${(plan.length / 1e6).toFixed(0)} MB on screen after ${(shownAfter / 1000).toFixed(1)} s`);
  console.log(`frames while scrolling: median ${percentile(0.5)} ms, 95th percentile ${percentile(0.95)} ms`);
});
