// Moving and picking pieces, by drag, click or keyboard. The server draws the position and lists its moves.

/** @import {LegalMove, MarkedMove, Marks} from "./api.js" */
import { byId, drawing, html, svg } from "./dom.js";
import { short } from "./marks.js";

const FILES = "abcdefgh";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  /** @type {?string} */ selected = null;
  /** @type {?Marks} */ #marks = null;
  /** @type {MarkedMove[]} */ #moves = [];
  #flipped = false;
  #cursor = "e2";
  #wasDragged = false;
  /** @type {?{piece: SVGElement, from: string, wasSelected: boolean}} */ #drag = null;
  #element = byId("board");

  /** @param {{mayMove: () => boolean, isInspecting: () => boolean, onMove: (uci: string) => void, onSelect: () => void, onRefusal: () => void}} owner */
  constructor(owner) {
    this.owner = owner;
    this.#element.addEventListener("pointerdown", (event) => this.#press(event));
    this.#element.addEventListener("pointermove", (event) => this.#carry(event));
    this.#element.addEventListener("pointerup", (event) => this.#release(this.#squareUnder(event)));
    this.#element.addEventListener("pointercancel", () => this.#release(null));
    this.#element.addEventListener("keydown", (event) => this.#key(event));
    // The arrow keys step through the game unless the board was reached by keyboard.
    this.#element.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {Marks} marks @param {MarkedMove[]} moves @param {boolean} flipped */
  show(marks, moves, flipped) {
    if (marks.fen !== this.#marks?.fen) {
      // A person who has picked a piece while the opponent thought keeps it.
      const stays = marks.turn === marks.pieces[this.selected]?.color && marks.pieces[this.selected].name === this.#marks?.pieces[this.selected]?.name;
      [this.selected, this.#drag] = [stays ? this.selected : null, null];
      byId("promotion").hidden = true;
    }
    if (marks.svg !== this.#marks?.svg) byId("picture").replaceChildren(drawing(marks.svg));
    [this.#marks, this.#moves, this.#flipped] = [marks, moves, flipped];
    this.#decorate();
  }

  /** @param {?string} square */
  select(square) {
    this.selected = square && this.#marks?.pieces[square] ? square : null;
    this.#decorate();
    this.owner.onSelect();
  }

  /** @param {string} square @returns {number[]} Its column and row on the screen. */
  #place(square) {
    const [column, row] = [FILES.indexOf(square[0]), 8 - Number(square[1])];
    return this.#flipped ? [7 - column, 7 - row] : [column, row];
  }

  /** @param {number} column @param {number} row @returns {?string} */
  #square(column, row) {
    if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return null;
    return this.#flipped ? FILES[7 - column] + (row + 1) : FILES[column] + (8 - row);
  }

  /** @param {PointerEvent} event @returns {number[]} In squares from the top left corner. */
  #point(event) {
    const box = this.#element.getBoundingClientRect();
    return [(8 * (event.clientX - box.left)) / box.width, (8 * (event.clientY - box.top)) / box.height];
  }

  /** @param {PointerEvent} event @returns {?string} */
  #squareUnder(event) {
    return this.#square(...this.#point(event).map(Math.floor));
  }

  /** Frames the chosen piece, and writes its marks on its squares. */
  #decorate() {
    const on = (square, name, ...children) => {
      const [column, row] = this.#place(square);
      return html("div", { class: name, style: { gridArea: `${row + 1} / ${column + 1}` } }, ...children);
    };
    const labels = new Map();
    for (const marked of this.#moves) {
      const move = this.#marks.legal.find((legal) => legal.uci === marked.uci && legal.from === this.selected);
      if (move && !labels.has(move.to)) labels.set(move.to, on(move.to, "", html("b", { class: marked.verdict }, short(marked.mark, 1))));
    }
    byId("overlay").replaceChildren(...labels.values(), on(this.#cursor, "cursor"), ...(this.selected ? [on(this.selected, "selected")] : []));
  }

  /** Plays the chosen piece to `target`, if it may go there. @param {?string} target @returns {boolean} */
  #tryMove(target) {
    const [piece, there] = [this.selected, target].map((square) => this.#marks.pieces[square]);
    if (there && !this.#wasDragged && this.owner.isInspecting()) return false;
    if (piece && target && there?.color !== piece.color && !this.owner.mayMove()) {
      // A click on another piece is a wish to look at it, unless that piece could be taken or this one was dragged there.
      const isAnAttempt = !there || this.#wasDragged || this.#marks.explanation.threats.some(({ from, to }) => from === this.selected && to === target);
      if (isAnAttempt) this.owner.onRefusal();
    }
    const own = this.owner.mayMove() ? this.#marks.legal.filter((move) => move.from === this.selected) : [];
    // A king castles by going to its rook, or to where it lands if that is no other move.
    const plain = own.filter((move) => (move.rook ?? move.to) === target);
    const moves = plain.length ? plain : own.filter((move) => move.to === target && target !== move.from);
    if (moves.length > 1) this.#offer(moves);
    else if (moves.length) this.owner.onMove(moves[0].uci);
    return moves.length > 0;
  }

  /** @param {LegalMove[]} promotions */
  #offer(promotions) {
    const choice = ({ uci, promotion }) =>
      html("button", { "aria-label": promotion, click: () => { this.#closeOffer(); this.owner.onMove(uci); } },
        svg("svg", { viewBox: "0 0 100 100", class: this.#marks.turn }, svg("use", { href: `#${promotion}` })));
    byId("promotion").replaceChildren(...promotions.map(choice));
    byId("promotion").hidden = false;
    byId("promotion").firstChild.focus();
  }

  #closeOffer() {
    if (byId("promotion").querySelector(":focus-visible")) this.#element.focus();
    byId("promotion").hidden = true;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 || !this.#marks || event.target.closest("button")) return;
    if (!byId("promotion").hidden) return this.#closeOffer();
    document.activeElement?.blur();
    const from = this.#squareUnder(event);
    if (this.#tryMove(from)) return;
    const [wasSelected, piece] = [this.selected === from, this.#element.querySelector(`use[data-square="${from}"]`)];
    this.select(from);
    if (piece) {
      this.#drag = { piece, from, wasSelected };
      this.#element.setPointerCapture(event.pointerId);
    }
  }

  /** @param {PointerEvent} event */
  #carry(event) {
    if (!this.#drag || !this.owner.mayMove() || this.#marks.pieces[this.#drag.from].color !== this.#marks.turn) return;
    const [[x, y], [column, row], { piece }] = [this.#point(event), this.#place(this.#drag.from), this.#drag];
    if (piece.nextSibling) piece.parentNode?.append(piece);
    piece.setAttribute("transform", `translate(${100 * (x - column - 0.5)} ${100 * (y - row - 0.5)})`);
  }

  /** @param {?string} target */
  #release(target) {
    const drag = this.#drag;
    this.#drag = null;
    if (!drag) return;
    // A piece that is played stays where it was dropped until the next position is drawn.
    this.#wasDragged = true;
    if (target === drag.from || !this.#tryMove(target) || !byId("promotion").hidden) drag.piece.removeAttribute("transform");
    this.#wasDragged = false;
    if (target === drag.from && drag.wasSelected) this.select(null);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.key === "Escape") return byId("promotion").hidden ? this.select(null) : this.#closeOffer();
    if (event.target !== this.#element || !this.#marks) return;
    if (event.key in ARROWS) {
      const [[column, row], [right, down]] = [this.#place(this.#cursor), ARROWS[event.key]];
      this.#cursor = this.#square(column + right, row + down) ?? this.#cursor;
      const piece = this.#marks.pieces[this.#cursor];
      byId("spoken").textContent = piece ? `${this.#cursor}, ${piece.color} ${piece.role}` : this.#cursor;
      this.#decorate();
    } else if (event.key === "Enter" || event.key === " ") {
      if (!this.#tryMove(this.#cursor)) this.select(this.selected === this.#cursor ? null : this.#cursor);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
}
