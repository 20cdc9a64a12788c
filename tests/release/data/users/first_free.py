# first_free.py
def choose(position):
    for cell in position.legal_moves():
        if position.play(cell).result == position.to_move:
            return cell
    return position.legal_moves()[0]
