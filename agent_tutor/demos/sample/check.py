from bill import owed

total = owed(pancakes=3, price=8, paid=10)
if total != 14:
    raise SystemExit(f"FAILED: 3 pancakes at 8 each, minus 10 paid, should be 14, not {total}")
print("OK: the bill is correct")
