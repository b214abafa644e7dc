"""The cheapest way to give each row of a table a column of its own: the Hungarian method."""


def assign(costs: list[list[float]]) -> list[int]:
    """The column of each row. There must be as many columns as rows, or more."""
    width = len(costs[0]) if costs else 0
    prices, holders, columns = [0.0] * width, [-1] * width, [-1] * len(costs)
    for row, own in enumerate(costs):
        reach = [cost - price for cost, price in zip(own, prices, strict=True)]
        came_from, left, passed = [row] * width, list(range(width)), []
        while True:
            column = min(left, key=reach.__getitem__)
            if (holder := holders[column]) < 0:
                break
            left.remove(column)
            passed.append(column)
            base = reach[column] - costs[holder][column] + prices[column]
            for other in left:
                if (cost := base + costs[holder][other] - prices[other]) < reach[other]:
                    reach[other], came_from[other] = cost, holder
        for other in passed:
            prices[other] += reach[other] - reach[column]
        while column >= 0:
            holder = holders[column] = came_from[column]
            columns[holder], column = column, columns[holder]
    return columns
