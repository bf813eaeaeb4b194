# 计算欠款。三个参数依次是煎饼个数、单价、已付的钱。
def owed(pancakes: int, price: int, paid: int) -> int:
    return pancakes * price + paid
