/** Conversations that several tests have. */
import { expect } from "./fixtures";
import type { Reader } from "./reader";
import { json } from "./servers";

/** As the model for ch04: a check that fails, an edit that is denied and then allowed, a check. */
export async function fixTheBill(reader: Reader): Promise<void> {
  const result = reader.lastResult;
  const isEnglish = reader.language === "en";
  const edit = { path: "bill.py", old_text: "price + paid", new_text: "price - paid" };
  await reader.call("bash", { command: "python check.py" });
  await expect(reader.dock).toContainText(reader.t("emulatedShell"));
  await reader.decide("allow");
  await expect(result).toContainText(isEnglish ? "Exit status 1" : "退出码 1");
  await reader.call("edit_file", edit);
  await expect(reader.dock).toContainText("'price - paid'");
  await reader.decide("deny");
  await expect(result).toContainText("PermissionError");
  await reader.call("edit_file", edit);
  await reader.decide("allow");
  await reader.call("bash", { command: "python check.py" });
  await reader.decide("allow");
  await expect(result).toContainText(isEnglish ? "Exit status 0" : "退出码 0");
  await reader.say("改好了 🥞");
  await expect(reader.dock).toContainText(reader.t("stepEnd"));
  await expect(reader.output.locator(".stdout")).toHaveText("改好了 🥞");
}

export function completion(message: object) {
  return json({ choices: [{ finish_reason: "stop", message: { role: "assistant", ...message } }] });
}

const read = { name: "read_file", arguments: '{"path": "config.yaml"}' };

/** A provider's replies: one call, and then the answer. */
export const READ_AND_ANSWER = [
  completion({ tool_calls: [{ id: "abc", type: "function", function: read }] }),
  completion({ content: "八块钱。" }),
];
