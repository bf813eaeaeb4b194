def owed(pancakes: int, price: int, paid: int) -> int:
    return pancakes * price + paid
