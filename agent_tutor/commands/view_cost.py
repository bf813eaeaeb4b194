"""The tokens and the money on the page of `view`. model/cost.py does the arithmetic."""

import argparse
import math

from agent_tutor.language import _
from agent_tutor.model.cost import Cost, Prices, total


def parse_prices(text: str) -> Prices:
    try:
        numbers = [float(word) for word in text.replace("，", ",").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != 3 or not all(0 <= number < math.inf for number in numbers):
        message = _(
            "give three prices for a million tokens, with commas between them, not {text!r}"
        )
        raise argparse.ArgumentTypeError(message.format(text=text))
    return Prices(*numbers)


def _tokens(count: int, is_estimate: bool) -> str:
    return f"≈{count:,}" if is_estimate and count else f"{count:,}"


def _money(cost: Cost, prices: Prices) -> str:
    is_estimate = cost.is_estimate or (cost.cached_is_estimate and cost.cached > 0)
    return f"{'≈' * is_estimate}{cost.money(prices):,.6f}"


def in_words(cost: Cost, prices: Prices | None) -> str:
    words = _("{sent} tokens in ({repeated} repeated), {received} out").format(
        sent=_tokens(cost.tokens_in, cost.is_estimate),
        repeated=_tokens(cost.repeated, True),
        received=_tokens(cost.tokens_out, cost.is_estimate),
    )
    if prices:
        words += " · " + _("cost {money}").format(money=_money(cost, prices))
    return words


def notes(costs: list[Cost], prices: Prices | None) -> list[str]:
    found = [
        _("≈ marks an estimate. The other counts are the provider's."),
        _("“Repeated” counts the tokens at the start that the previous request had too."),
    ]
    if prices:
        message = _("Prices for a million tokens: {input:g} in, {cached:g} cached, {output:g} out.")
        found.append(message.format(**prices._asdict()))
    if prices and total(costs).cached_is_estimate:
        found.append(_("Where the provider reports no cache, all repeated tokens count as cached."))
    return found


def table(costs: list[Cost], prices: Prices | None) -> str:
    has_cache = any(cost.tokens_in and not cost.cached_is_estimate for cost in costs)

    def row(name: str, cost: Cost) -> str:
        cells = [_tokens(cost.tokens_in, cost.is_estimate), _tokens(cost.repeated, True)]
        cells += [_tokens(cost.cached, cost.cached_is_estimate)] if has_cache else []
        cells += [_tokens(cost.tokens_out, cost.is_estimate)]
        cells += [_money(cost, prices)] if prices else []
        return f"<tr><th>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"

    names = [_("Step"), _("Tokens in"), _("Repeated")]
    names += [_("Cached")] if has_cache else []
    names += [_("Tokens out"), _("Cost")] if prices else [_("Tokens out")]
    rows = [row(f'<a href="#step-{n}">{n}</a>', cost) for n, cost in enumerate(costs, 1)]
    return f"""<div class="costs"><table>
<thead><tr>{"".join(f"<th>{name}</th>" for name in names)}</tr></thead>
<tbody>{"".join(rows)}</tbody>
<tfoot>{row(_("Total"), total(costs))}</tfoot>
</table></div>
<p class="notes">{"<br>".join(notes(costs, prices))}</p>"""
