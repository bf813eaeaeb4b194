// A step's raw JSON is put together when it is opened, and goes in as text, never as HTML.
const data = JSON.parse(document.getElementById("data").textContent);
for (const details of document.querySelectorAll("details.raw")) {
  details.addEventListener("toggle", () => {
    const exchange = data.exchanges[details.dataset.step];
    const request = { ...exchange.request };
    const key = exchange.format === "responses" ? "input" : "messages";
    if (Array.isArray(request[key])) {
      request[key] = request[key].map((number) => data.messages[number]);
    }
    const whole = { ...exchange, request };
    details.querySelector("pre").textContent = JSON.stringify(whole, null, 2);
  });
}
