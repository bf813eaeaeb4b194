// A step's raw JSON is put together when it is opened, and goes in as text, never as HTML.
const data = JSON.parse(document.getElementById("data").textContent);
for (const details of document.querySelectorAll("details.raw")) {
  details.addEventListener("toggle", () => {
    const exchange = data.exchanges[details.dataset.step];
    const messages = exchange.request.messages.map((number) => data.messages[number]);
    const whole = { ...exchange, request: { ...exchange.request, messages } };
    details.querySelector("pre").textContent = JSON.stringify(whole, null, 2);
  });
}
