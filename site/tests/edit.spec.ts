/** A program with a mistake in it. */
import { expect, test } from "./fixtures";
import { builtLesson } from "./terminal";

test("an error is shown at its own line, by its own name", async ({ reader }) => {
  const { source } = builtLesson("ch03");
  const line = source.slice(0, source.indexOf("= message_of(")).split("\n").length;
  await reader.openLesson("ch03");
  await reader.choose("script");
  await reader.field("yourProgram").selectOption({ index: 0 });
  for (const [mistake, error] of [
    ["= mesage_of(", "NameError: name 'mesage_of'"],
    ["= = message_of(", "SyntaxError"],
  ]) {
    await reader.setCode(source.replace("= message_of(", mistake));
    await reader.run();
    await expect(reader.dock).toContainText(error);
    await expect(reader.dock).toContainText(reader.t("stepCrashed", { line }));
    await expect(reader.bench.locator(".reached")).toContainText(mistake);
    await expect(reader.bench.locator(".reached")).toBeInViewport();
  }
});

test("a command is stopped at the program's time limit", async ({ reader }) => {
  const { file, source } = builtLesson("ch04");
  await reader.openLesson("ch04");
  await reader.store({ [`edit:${file}`]: source.replace("seconds=60", "seconds=1") });
  await reader.beModel("ch04");
  for (const command of ["sleep 500", 'python -c "while True: pass"']) {
    await reader.call("bash", { command });
    await reader.decide("allow");
    await reader.settled();
    await expect(reader.lastResult).toContainText("Timed out after 1 seconds");
  }
  await reader.say("Done.");
});

test("Stop ends a busy program, and its changes to files are kept", async ({ reader }) => {
  await reader.beModel("ch04");
  await reader.call("write_file", { path: "mine.txt", content: "kept" });
  await reader.decide("allow");
  await reader.call("bash", { command: 'python -c "while True: pass"' });
  await reader.decide("allow");
  await expect(reader.dock).toContainText(/running… \d+ s/);
  await reader.button("stop").click();
  await expect(reader.dock).toContainText(reader.t("stopped"));
  await reader.setCode("print(open('mine.txt').read())\nwhile True: print('again')");
  await reader.run();
  await expect(reader.output).toContainText("kept");
  await expect(reader.dock).toContainText(reader.t("haltFlood"));
});
