price: 8
