import sys

from bill import owed

sys.stdout.reconfigure(encoding="utf-8")  # Windows 默认用 GBK 输出，而 Agent 按 UTF-8 读取
total = owed(pancakes=3, price=8, paid=10)
if total != 14:
    print(f"未通过：3 个煎饼，每个 8 元，已付 10 元，应该欠 14 元，算出来却是 {total} 元")
    sys.exit(1)
print("通过：账算对了")
