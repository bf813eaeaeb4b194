/** Be the model. */
import { expect, test } from "./fixtures";
import { fixTheBill } from "./stories";

test("ch04: the reader fixes the bug", async ({ reader }) => {
  await reader.beModel("ch04");
  await fixTheBill(reader);
});

test("the demo's reply is offered only while it fits, and whole", async ({ reader }) => {
  await reader.beModel("support");
  await reader.field("arguments").fill('-q "Refund orders 1 and 2."');
  await reader.field("arguments").press("Enter");
  await reader.button("suggestion").click();
  await expect(reader.bench.locator(".reply .call")).toHaveCount(2);

  await reader.button("approve").click();
  await expect(reader.dock).toContainText("Refund 5 of order 2");
  await reader.button("deny").click();
  await expect(reader.bench.locator(".card.is-tool")).toHaveText([/Refunded 24/, /said no/]);
  await reader.say("One of two.");

  await reader.openLesson("ch04");
  await reader.follow(/agent_tutor run/);
  await reader.beModel("ch04");
  while (await reader.button("suggestion").count()) {
    await reader.button("suggestion").click();
    await reader.settled();
  }
  await reader.decide("deny");
  await expect(reader.dock).toContainText(reader.t("youAreModel"));
  await expect(reader.button("suggestion")).toHaveCount(0);
  await reader.say("Sorry.");
});

test("after broken JSON, it is the reader's turn again", async ({ reader }) => {
  await reader.beModel("ch02");
  await reader.choose("typeIt");
  await reader.type('read_file {"path": ');
  await expect(reader.lastResult).toContainText("JSONDecodeError");
  await reader.type("Sorry.");
  await expect(reader.output.locator(".stdout")).toHaveText("Sorry.");
});

test("a double click acts once, and Enter sends no half-filled call", async ({ reader }) => {
  await reader.beModel("ch04");
  await reader.button("stop").click();
  await reader.button("run").dblclick({ delay: 60 });
  await reader.choose("callTool");
  await reader.dock.getByRole("combobox").selectOption("edit_file");
  await reader.dock.getByRole("textbox", { name: "path" }).fill("bill.py");
  await reader.page.keyboard.press("Enter");
  await expect(reader.dock.getByRole("textbox", { name: "old_text" })).toBeFocused();
  await reader.page.keyboard.insertText("paid\n".repeat(40));
  await reader.button("send").dblclick({ delay: 60 });
  await expect(reader.bench.locator(".card.is-tool")).toHaveCount(1);

  await reader.call("write_file", {
    path: "long.txt",
    content: "a long line of text\n".repeat(99),
  });
  await expect(reader.dock.getByRole("button", { name: "Deny" })).toBeInViewport({ ratio: 1 });
  await reader.page.keyboard.press("n");
  await expect(reader.bench.locator(".card.is-tool")).toHaveText([/Error/, /said no/]);
  await reader.say("Done.");
});

test("a typed line goes through play's parser", async ({ reader }) => {
  await reader.beModel("ch03", "zh");
  await reader.choose("typeIt");
  await reader.field("yourLine").fill('read_file "MENU.md');
  await reader.field("yourLine").press("Enter");
  await expect(reader.dock.getByRole("alert")).toContainText("引号");
  await expect(reader.field("yourLine")).toHaveValue('read_file "MENU.md');
  await reader.field("yourLine").fill("read_file config.yaml");
  await reader.send();
  await expect(reader.lastResult).toContainText("price: 8");
  await reader.type("八块");
});

test("Enter picks an input method's characters, and does not send", async ({ reader }) => {
  await reader.beModel("ch02", "zh");
  await reader.choose("giveText");
  await reader.field("yourText").fill("八");
  const chromium = await reader.page.context().newCDPSession(reader.page);
  await chromium.send("Input.imeSetComposition", {
    text: "kuai",
    selectionStart: 4,
    selectionEnd: 4,
  });
  const enter = { key: "Enter", code: "Enter", windowsVirtualKeyCode: 229 };
  await chromium.send("Input.dispatchKeyEvent", { type: "rawKeyDown", ...enter });
  await chromium.send("Input.insertText", { text: "块" });
  await reader.page.keyboard.press("Enter");
  await expect(reader.output.locator(".stdout")).toHaveText("八块");
});

test("HTML and {{ }} from the reader, the model or a file stay text", async ({ reader }) => {
  const text = '<img src="x" onerror="alert(1)"> {{ 6 * 7 }}';
  await reader.beModel("ch04");
  await reader.call("write_file", { path: "<b>.html", content: text });
  await expect(reader.dock).toContainText(text);
  await reader.decide("allow");
  await reader.call("read_file", { path: "<b>.html" });
  await reader.say(text);
  for (const pane of ["messages", "output", "files"] as const) {
    await expect(reader.pane(pane)).toContainText(text);
  }
  await expect(reader.bench.locator("img[src=x], b")).toHaveCount(0);
});

test("the shell's changes are kept until the files are reset", async ({ reader }) => {
  await reader.beModel("ch04");
  const command = "rm *.md; mkdir d; cd d; echo 煎饼 | python -c 'print(input() * 2)' > 菜单.txt";
  await reader.call("bash", { command });
  await reader.decide("allow");
  await reader.say("Done.");
  await reader.run();
  await reader.call("read_file", { path: "d/菜单.txt" });
  await expect(reader.lastResult).toContainText("煎饼煎饼");
  await expect(reader.pane("files")).toContainText(/MENU.md\s*deleted/);
  await reader.say("Done.");
  await reader.button("resetFiles").click();
  await expect(reader.pane("files")).not.toContainText(/deleted|菜单/);
});

test("arguments with an open quote get a message", async ({ reader }) => {
  await reader.beModel("ch02");
  await reader.field("arguments").fill('-q "What');
  await reader.field("arguments").press("Enter");
  await expect(reader.dock).toContainText(reader.t("haltQuote"));
  await reader.field("arguments").fill("-q What");
});

for (const name of ["responses", "anthropic", "streaming"]) {
  test(`${name}: the same form makes a call`, async ({ reader }) => {
    await reader.beModel(name);
    await reader.call("read_file", { path: "config.yaml" });
    await expect(reader.bench.locator(".card.is-tool.new")).toContainText("price: 8");
    await reader.say("Eight.");
    await expect(reader.output).toContainText("Eight.");
  });
}
