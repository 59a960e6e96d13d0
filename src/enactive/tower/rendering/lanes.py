"""Sixteen numbers as one value in a kernel, so that each operation is a vector instruction on any processor.

Lanes hold float32, int32 or truth values, and take Python's operators, also with a plain number on one side. Division,
or a float on either side, gives floats. The functions here exist only inside kernels.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
CACHE_LINE = 64
Lanes = Any


class _Type(types.Type):
    def __init__(self, scalar: Any) -> None:
        self.scalar = scalar
        super().__init__(f"lanes({scalar})")


FLOATS, INTS, MASK = _Type(types.float32), _Type(types.int32), _Type(types.boolean)
_VECTORS = {
    kind: ir.VectorType(element, LANES)
    for kind, element in ((FLOATS, ir.FloatType()), (INTS, ir.IntType(32)), (MASK, ir.IntType(1)))
}


@register_model(_Type)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Type) -> None:
        super().__init__(manager, kind, _VECTORS[kind])


def _common(*kinds: Any) -> _Type:
    scalars = [getattr(kind, "scalar", kind) for kind in kinds]
    if any(isinstance(scalar, types.Float) for scalar in scalars):
        return FLOATS
    return MASK if all(isinstance(scalar, types.Boolean) for scalar in scalars) else INTS


def _as(wanted: _Type, context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == wanted:
        return value
    if isinstance(kind, _Type):
        widen = builder.zext if wanted == INTS else builder.uitofp if kind == MASK else builder.sitofp
        return (builder.fptosi if kind == FLOATS else widen)(value, _VECTORS[wanted])
    one = builder.insert_element(_VECTORS[wanted](None), context.cast(builder, value, kind, wanted.scalar), _index(0))
    return builder.shuffle_vector(one, one, _VECTORS[INTS](None))


def _index(number: int) -> Any:
    return ir.IntType(32)(number)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    function = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, function, name), values)


def _operator(function: Any, on_floats: str, on_others: str, compares: bool = False) -> None:
    """`on_floats` and `on_others` name LLVM's instructions, or the comparison."""

    def operands(*kinds: Any) -> _Type:
        return _common(*kinds) if on_others else FLOATS

    @type_callable(function)
    def typed(context: Any) -> Any:
        def typer(left, right):  # type: ignore[no-untyped-def]
            if isinstance(left, _Type) or isinstance(right, _Type):
                return MASK if compares else operands(left, right)

        return typer

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = operands(*signature.args)
        left, right = (_as(kind, context, builder, *each) for each in zip(signature.args, values, strict=True))
        if compares:
            return (builder.fcmp_ordered if kind == FLOATS else builder.icmp_signed)(on_others, left, right)
        return getattr(builder, on_floats if kind == FLOATS else on_others)(left, right)

    for other in (_Type, types.Number, types.Boolean):
        for pair in {(_Type, other), (other, _Type)}:
            lower_builtin(function, *pair)(generate)


for _name, _floats, _others in (
    ("add", "fadd", "add"),
    ("sub", "fsub", "sub"),
    ("mul", "fmul", "mul"),
    ("truediv", "fdiv", ""),
    ("and_", "", "and_"),
    ("or_", "", "or_"),
    ("xor", "", "xor"),
    ("lshift", "", "shl"),
    ("rshift", "", "lshr"),
):
    _operator(getattr(operator, _name), _floats, _others)
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _operator(getattr(operator, _name), _sign, _sign, compares=True)


def _unary(takes: _Type, gives: Any, emit: Callable[[Any, Any], Any], function: Any = None) -> Any:
    """Make `function`, or a new one, emit instructions for one operand."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, _as(takes, context, builder, signature.args[0], values[0]))

    if function is None:
        return intrinsic(lambda typing, value: (gives(value), generate))
    type_callable(function)(lambda context: lambda value: gives if value == takes else None)
    return lower_builtin(function, takes)(generate)


def _math(name: str) -> Callable[[Any, Any], Any]:
    return lambda builder, value: _call(builder, f"llvm.{name}.v{LANES}f32", value.type, value)


def _extreme(name: str) -> Callable[[Any, Any], Any]:
    reduce = f"llvm.vector.reduce.{name}.v{LANES}i32"
    return lambda builder, value: builder.sext(_call(builder, reduce, ir.IntType(32), value), ir.IntType(64))


def _any(builder: Any, mask: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(LANES)(0))


_unary(FLOATS, FLOATS, lambda builder, value: builder.fneg(value), operator.neg)
_unary(FLOATS, FLOATS, _math("fabs"), abs)
_unary(MASK, MASK, lambda builder, value: builder.xor(value, value.type([1] * LANES)), operator.invert)
floats = _unary(FLOATS, FLOATS, lambda builder, value: value)
ints = _unary(INTS, INTS, lambda builder, value: value)  # Toward zero.
bits_of = _unary(FLOATS, INTS, lambda builder, value: builder.bitcast(value, _VECTORS[INTS]))
from_bits = _unary(INTS, FLOATS, lambda builder, value: builder.bitcast(value, _VECTORS[FLOATS]))
counting_from = _unary(INTS, INTS, lambda builder, value: builder.add(value, value.type(list(range(LANES)))))
square_root = _unary(FLOATS, FLOATS, _math("sqrt"))
smallest, largest = _unary(INTS, types.int64, _extreme("smin")), _unary(INTS, types.int64, _extreme("smax"))
anywhere = _unary(MASK, types.boolean, _any)


@intrinsic
def where(typing: Any, mask: Any, chosen: Any, other: Any) -> Any:
    kind = _common(chosen, other)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = zip((MASK, kind, kind), signature.args, values, strict=True)
        return builder.select(*(_as(wanted, context, builder, *given) for wanted, *given in operands))

    return kind(mask, chosen, other), generate


def _address(context: Any, builder: Any, signature: Any, values: Any, vector: Any) -> Any:
    """Of the element that an array and an offset, the first two arguments, point to."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), vector.as_pointer())


@intrinsic
def load(typing: Any, array: Any, offset: Any) -> Any:
    kind = _common(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, _VECTORS[kind]), align=4)

    return kind(array, types.int64), generate


@intrinsic
def store(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, values[2].type), align=4)

    return types.void(array, types.int64, _common(array.dtype)), generate


@intrinsic
def store_colours(typing: Any, array: Any, offset: Any, colours: Any) -> Any:
    """The three lowest bytes of each lane, in order, into an array of bytes. The next cache line is fetched."""
    order = [_index(4 * lane + byte) for lane in range(LANES) for byte in range(3)]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        spread = builder.bitcast(values[2], ir.VectorType(ir.IntType(8), 4 * LANES))
        packed = builder.shuffle_vector(spread, spread, ir.VectorType(ir.IntType(32), len(order))(order))
        address = _address(context, builder, signature, values, packed.type)
        builder.store(packed, address, align=1)
        ahead = builder.gep(builder.bitcast(address, cgutils.voidptr_t), [_index(CACHE_LINE + 3 * LANES)])
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), ahead, *map(_index, (1, 2, 1)))  # To write, in L2, data.

    return types.void(array, types.int64, INTS), generate


@intrinsic
def gather(typing: Any, array: Any, indices: Any) -> Any:
    """From an array of 32-bit integers, by single loads, which every processor has."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data, found = context.make_array(array)(context, builder, values[0]).data, _VECTORS[INTS](None)
        for lane in map(_index, range(LANES)):
            index = builder.zext(builder.extract_element(values[1], lane), ir.IntType(64))
            found = builder.insert_element(found, builder.load(builder.gep(data, [index])), lane)
        return found

    return INTS(array, INTS), generate
