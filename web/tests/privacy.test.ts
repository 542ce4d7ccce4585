import { expect, stateWith, test, textOfLink, textOfZip } from "./playground.ts";

const main = 'variable "password" { default = "" }\nresource "terraform_data" "a" { input = "new" }';
const stateOf = (secret) => stateWith({ inputs: { a: secret } });

test("states, outputs, variables and keys are told by their content", async ({ app, page }) => {
  await app.visit();
  await app.pickFolder("shop", {
    "main.tf": main,
    "policy.json": '{"Version": "2012-10-17"}',
    "terraform.tfstate": stateOf("state-renamed"),
    "damaged.tfstate": "state-damaged",
    "network.json": '{"db": {"sensitive": true, "type": "string", "value": "state-outputs"}}',
    "terraform.tfvars.bak": 'undeclared = "value-by-name"',
    "notes.txt": 'password = "value-by-content"',
    deploy: "-----BEGIN RSA PRIVATE KEY-----\nkey-by-content",
  });
  await app.openFile("terraform.tfstate");
  await app.rename("v1.json");
  await app.openFile("damaged.tfstate");
  await app.rename("v0.json");
  await app.addFile("pasted.txt", stateOf("state-pasted"));
  await app.addFile("log.txt", `$ tofu state pull\n${stateOf("state-amid-text")}`);
  await app.addFile("other.json", '{"pasted": "harmless"}');

  const secretsIn = (text) => [...new Set(text.match(/(state|value|key)-[a-z-]+/g))].sort();
  const states = ["state-amid-text", "state-damaged", "state-outputs", "state-pasted", "state-renamed"];
  const link = textOfLink(await app.link());
  expect(secretsIn(link)).toEqual([]);
  expect(link).toMatch(/2012-10-17.*harmless|harmless.*2012-10-17/s);
  expect(secretsIn(textOfLink(await app.link(["Include states and plans"])))).toEqual(states);
  expect(secretsIn(textOfLink(await app.link(["Include keys and credentials"])))).toEqual(["key-by-content"]);
  expect(secretsIn(await app.stored())).toEqual(["key-by-content", "value-by-content", "value-by-name"]);

  const downloaded = async (button) => secretsIn(textOfZip((await app.download(button)).bytes));
  expect(await downloaded("Download")).toHaveLength(8);
  await expect(app.notice).toContainText("The zip has what may be secret");
  await app.button("Share").click();
  expect(await downloaded("Save as a zip")).toEqual([]);
  await app.button("Close").click();

  // Nor does the undo of a deletion keep a state, once the tick is gone.
  const keep = page.getByLabel("Keep states and plans in this browser");
  await keep.check();
  await app.openFile("v1.json");
  await app.button("Delete").click();
  expect(secretsIn(await app.stored())).toEqual(expect.arrayContaining(states));
  await keep.uncheck();
  expect(await app.stored()).not.toContain("state-");

  await app.openFile("main.tf");
  await app.replaceText(`${main}\n${stateOf("state-in-code")}`);
  await expect(app.plan).toContainText("A part of a state or a plan is in main.tf");
  expect(await app.stored()).not.toContain("state-");
  await page.reload();
  await expect(app.editor).toContainText('variable "password"');
  await expect(app.plan).toContainText("the last edit of main.tf");
  await app.openFile("other.json");
  await expect(app.editor).toContainText("harmless");
});

test("a link's own state is stored, and one that is dropped later is not", async ({ app, page }) => {
  await app.visit();
  await app.pickFolder("shop", { "main.tf": main, "terraform.tfstate": stateOf("of-the-link") });
  await page.goto(await app.link(["Include states and plans"]));
  await expect(page).not.toHaveURL(/#zip/);
  await app.pickFiles({ "mine.json": stateOf("of-the-reader") });
  await expect(app.entry("terraform_data.a")).toContainText("of-the-reader");
  await expect(page.getByLabel("Keep states and plans in this browser")).not.toBeChecked();
  expect(await app.stored()).not.toContain("of-the-reader");
  await page.reload();
  await expect(app.plan).toContainText("Not kept in this browser: mine.json");
  await expect(app.entry("terraform_data.a")).toContainText("of-the-link");
});
