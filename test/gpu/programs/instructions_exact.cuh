// The forms whose every result is the same to the bit on any device.
#pragma once

#include "instructions_form.cuh"

#define INTEGERS ".(u|s)(16|32|64)"
#define ALL_INTEGERS ".(u|s)(8|16|32|64)"
#define ROUND ".(rn|rz|rm|rp)"
#define ROUND_TO_INTEGER ".(rni|rzi|rmi|rpi)"
#define COMPARE_FLOATS ".(eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan)"
#define HALVES "(f16|ftz.f16|f16x2|ftz.f16x2|bf16|bf16x2)"
#define SPACES "(.global|.shared|)"

// Input f is the carry that comes in, and output e the one that goes out.
constexpr const char *with_carry = "add.cc.u32 e, f, -1; *; addc.u32 e, 0, 0";
constexpr const char *with_borrow = "sub.cc.u32 e, 0, f; *; subc.u32 e, 0, 0";
// Memory holds a before, and is e afterwards.
constexpr const char *on_word = "st#.b64 [at], a; *; ld#.b64 e, [at]";
constexpr const char *on_word_alone = "st#.b64 [at], a; *; ld#.b64 d, [at]";
constexpr const char *from_memory = "st#.v2.b64 [at], {a, b}; *";
constexpr const char *on_memory = "st#.v2.b64 [at], {a, b}; *; ld#.v2.b64 {d, e}, [at]";
// These gather the registers r0 to r3, or make them of c and f.
#define PIECES ".reg .b32 r<4>; mov.b64 {r0, r1}, c; mov.b64 {r2, r3}, f; "
constexpr const char *to_pieces =
    PIECES "st#.v2.b64 [at], {a, b}; *; mov.b64 d, {r0, r1}; mov.b64 e, {r2, r3}";
constexpr const char *from_pieces = PIECES "st#.v2.b64 [at], {a, b}; *; ld#.v2.b64 {d, e}, [at]";
constexpr const char *copying = "st.global.v2.b64 [%1], {a, b}; st.shared.v2.b64 [%2], {b, a}; *;"
                                "cp.async.commit_group; cp.async.wait_group 0;"
                                "ld.shared.v2.b64 {d, e}, [%2]";
// Only the lanes with b take part; they are e.
constexpr const char *among_some = "vote.sync.ballot.b32 e, b, -1; mov.b32 d, 7; @b *";

constexpr Family exact_families[] = {
    // Integers
    {"(add|sub|mul.lo|mul.hi|div|rem|min|max)" INTEGERS, "T=TT"},
    {"(add|sub).sat.s32", "T=TT"},
    {"(add|min|max).(u|s)16x2", "T=TT"},
    {"(min|max).relu.(s32|s16x2)", "T=TT"},
    {"(abs|neg).s(16|32|64)", "T=T"},
    {"(mad.lo|mad.hi|sad)" INTEGERS, "T=TTT"},
    {"mul.wide.(u|s)(16|32)", "W=TT"},
    {"mad.wide.(u|s)(16|32)", "W=TTW"},
    {"mul24.(lo|hi).(u|s)32", "T=TT"},
    {"mad24.(lo|hi).(u|s)32", "T=TTT"},
    {"(mad|mad24).hi.sat.s32", "T=TTT"},
    {"(add|mul.hi|div|rem|min).(u16|s32|u64) d, a, (7|-3|0x7FFF)", "T=T"},
    {"dp4a.(u|s)32.(u|s)32", "T=TTT"},
    {"dp2a.(lo|hi).(u|s)32.(u|s)32", "T=TTT"},
    {"v(add|sub|avrg|absdiff|min|max)(2|4).(u32.u32.u32|s32.s32.s32|u32.s32.u32)(|.sat|.add)",
     "w=www"},
    {"vset(2|4).(u32.u32|s32.s32).(eq|ne|lt|le|gt|ge)(|.add)", "w=www"},
    {"(add.cc|addc|addc.cc).(u|s)(32|64) d, a, b", "Tw=TTww", with_carry},
    {"(sub.cc|subc|subc.cc).(u|s)(32|64) d, a, b", "Tw=TTww", with_borrow},
    {"(mad.lo.cc|mad.hi.cc|madc.lo|madc.hi|madc.lo.cc|madc.hi.cc).(u|s)(32|64) d, a, b, c",
     "Tw=TTTw", with_carry},
    {"(add|sub).cc.u32 d, a, b; (addc|subc).u32 e, a, 0", "TT=TT"},

    // Bits
    {"(and|or|xor).(b16|b32|b64|pred)", "T=TT"},
    {"(not|mov).(b16|b32|b64|pred)", "T=T"},
    {"cnot.b(16|32|64)", "T=T"},
    {"lop3.b32 d, a, b, c, (0|1|0x1A|0x40|0x80|0x96|0xCA|0xE8|0xFE|0xFF)", "T=TTT"},
    {"lop3.(and|or).b32 d|e, a, b, c, 0x80, f", "Tp=TTTp"},
    {"(popc|clz).b(32|64)", "w=T"},
    {"brev.b(32|64)", "T=T"},
    {"bfind(|.shiftamt).(u|s)(32|64)", "w=T"},
    {"fns.b32", "T=Tnn", "and.b32 b, b, 31; rem.u32 c, c, 41; sub.s32 c, c, 20; *"},
    {"bfe.(u|s)(32|64)", "T=Tnn"},
    {"bfi.b(32|64)", "T=TTnn"},
    {"szext.(clamp|wrap).(u|s)32", "T=Tn"},
    {"bmsk.(clamp|wrap).b32", "T=nn"},
    {"(shl.b|shr.b|shr.u|shr.s)(16|32|64)", "T=Tn"},
    {"(shl.b|shr.u|shr.s)(16|32|64) d, a, (5|40)", "T=T"},
    {"shf.(l|r).(clamp|wrap).b32", "T=TTn"},
    {"prmt.b32(|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16)", "T=TTT"},
    {"mov.b32 d, {a, b}", "T=hh"},
    {"mov.b64 d, {a, b}", "T=ww"},
    {"mov.b64 d, {a, b, c, f}", "T=hhhh"},
    {"mov.b32 {d, e}, a", "hh=T"},
    {"mov.b64 {d, e}, a", "ww=T"},
    {"mov.b64 {_, e, _, d}, a", "hh=T"},
    {"mov.b128 both, {a, b}; mov.b128 {e, d}, both", "ll=ll", ".reg .b128 both; *"},

    // Comparisons
    {"setp.(eq|ne|lt|le|gt|ge)" INTEGERS, "p=TT"},
    {"setp.(lo|ls|hi|hs).u(16|32|64)", "p=TT"},
    {"setp.(eq|ne).b(16|32|64)", "p=TT"},
    {"setp" COMPARE_FLOATS ".(f32|ftz.f32|f64|f16|ftz.f16|bf16)", "p=TT"},
    {"setp" COMPARE_FLOATS ".(f16x2|bf16x2) d|e, a, b", "pp=TT"},
    {"setp.lt.(s32|u64|f32|f64|ftz.f16x2) d|e, a, b", "pp=TT"},
    {"setp.le.(and|or|xor).(s32|f32|f16x2) d|e, a, b, (|!)c", "pp=TTp"},
    {"set" COMPARE_FLOATS ".(u32.f32|f16x2.f16x2)", "F=TT"},
    {"set.(eq|ne|lt|le|gt|ge).(u32|f32).s32", "F=TT"},
    {"set.lt.(s32|f32|f16|bf16).(u16|s64|f32|f64)", "F=TT"},
    {"set.gt.ftz.(u32.f32|f16.f16|f16.f32|u32.f16x2)", "F=TT"},
    {"set.geu.(u16.f16|s32.f16|bf16.f16|s16.bf16|u32.bf16|u32.f16x2|s32.bf16x2|bf16x2.bf16x2)",
     "F=TT"},
    {"set.ge.(and|or|xor).(u32.u32|f32.f64|f16x2.f16x2) d, a, b, (|!)c", "F=TTp"},
    {"selp.(b16|s32|u64|f32|f64)", "T=TTp"},
    {"slct.(b16|u32|s64|f32|f64).(s32|f32)", "F=FFT"},
    {"slct.ftz.(u32|f32).f32", "F=FFT"},

    // Floats
    {"(add|sub|mul)(|.rn|.rz|.rm|.rp)(|.ftz)(|.sat).f32", "T=TT"},
    {"(add|sub|mul)(|.rn|.rz|.rm|.rp).f64", "T=TT"},
    {"(fma|mad)" ROUND "(.f32|.ftz.f32|.sat.f32|.ftz.sat.f32|.f64)", "T=TTT"},
    {"div" ROUND ".(f32|ftz.f32|f64)", "T=TT"},
    {"(rcp|sqrt)" ROUND ".(f32|ftz.f32|f64)", "T=T"},
    {"(min|max)(|.ftz)(|.NaN)(|.xorsign.abs).f32", "T=TT"},
    {"(min|max|copysign).f64", "T=TT"},
    {"copysign.f32", "T=TT"},
    {"(abs|neg).(f32|ftz.f32|f64)", "T=T"},
    {"testp.(finite|infinite|number|notanumber|normal|subnormal).f(32|64)", "p=T"},
    {"mul.rn.f(32|64) d, a, (0f3FC00001|0d3FF8000020000000|0.1|-2.5e3)", "T=T"},

    // Halves
    {"(add|sub|mul)(|.ftz)(|.sat).f16(|x2)", "T=TT"},
    {"(add|sub|mul)(|.rn).bf16(|x2)", "T=TT"},
    {"fma.rn(|.ftz)(|.sat|.relu).f16(|x2)", "T=TTT"},
    {"fma.rn(|.relu).bf16(|x2)", "T=TTT"},
    {"(abs|neg)." HALVES, "T=T"},
    {"(min|max)(|.NaN)(|.xorsign.abs).(f16|bf16)(|x2)", "T=TT"},
    {"(min|max).ftz.f16(|x2)", "T=TT"},

    // Conversions. Saturation is allowed only where it could matter.
    {"cvt" ALL_INTEGERS ALL_INTEGERS, "F=T"},
    {"cvt.sat.(u8|s8)" INTEGERS, "F=T"},
    {"cvt.sat.(u|s)16.(u|s)(32|64)", "F=T"},
    {"cvt.sat.(u|s)32.(u|s)64", "F=T"},
    {"cvt.sat.(u8.s8|s8.u8|u16.s8|u16.s16|s16.u16|u32.s16|u32.s32|s32.u32|u64.s32|u64.s64|s64.u64)",
     "F=T"},
    {"cvt.(u|s)(8|16|32).(s8|u16|s32) d, a", "l=l"},
    {"cvt" ROUND_TO_INTEGER ALL_INTEGERS ".(f16|f32|f64)", "F=T"},
    {"cvt" ROUND_TO_INTEGER INTEGERS ".bf16", "F=T"},
    {"cvt" ROUND_TO_INTEGER ".(ftz|sat).(u8|s32|s64).f32", "F=T"},
    {"cvt.rzi.(u|s)(8|16).f32 d, a", "w=T"},
    {"cvt" ROUND ".(f16|f32|f64)" ALL_INTEGERS, "F=T"},
    {"cvt" ROUND ".bf16" INTEGERS, "F=T"},
    {"cvt.rn.sat.(f16|f32|f64).(s32|u64)", "F=T"},
    {"cvt" ROUND_TO_INTEGER "(.f16.f16|.bf16.bf16|.f32.f32|.ftz.f32.f32|.sat.f32.f32|.f64.f64)",
     "F=T"},
    {"cvt(|.sat).(f16.f16|f32.f16|f64.f16|f32.f32|f64.f32|f64.f64)", "F=T"},
    {"cvt.ftz(|.sat).(f32.f16|f32.f32|f64.f32)", "F=T"},
    {"cvt.(f32.bf16|ftz.f32.bf16|f64.bf16)", "F=T"},
    {"cvt" ROUND "(|.sat).(f16.f32|f16.f64|f32.f64)", "F=T"},
    {"cvt" ROUND ".ftz.(f16.f32|bf16.f32|f32.f64)", "F=T"},
    {"cvt" ROUND ".(bf16.f32|bf16.f64|bf16.f16|f16.bf16)", "F=T"},
    {"cvt.(rn|rz)(.relu|.satfinite|.relu.satfinite).(f16|bf16).f32", "F=T"},
    {"cvt.(rn|rz)(|.relu)(|.satfinite).(f16x2|bf16x2).f32", "F=TT"},
    {"cvt.(rna|rna.satfinite|rn|rz|rn.relu|rz.relu).tf32.f32", "F=T"},
    {"cvt.rn.satfinite(|.relu).(e4m3x2|e5m2x2).f32", "F=TT"},
    {"cvt.rn.satfinite(|.relu).(e4m3x2|e5m2x2).f16x2", "F=T"},
    {"cvt.rn(|.relu).f16x2.(e4m3x2|e5m2x2)", "F=T"},
    {"cvt.pack.sat.(u|s)16.s32", "w=ww"},
    {"cvt.pack.sat.(u|s)(2|4|8).s32.b32", "w=www"},

    // Atomics. A generic address is shared in odd lanes and global in even ones.
    {"atom" SPACES ".(and|or|xor|exch).b(32|64) d, [at], b", "Tl=MT", on_word},
    {"atom" SPACES ".(add.u32|add.s32|add.u64|inc.u32|dec.u32|add.f32|add.f64) d, [at], b", "Tl=MT",
     on_word},
    {"atom" SPACES ".(min|max).(u|s)(32|64) d, [at], b", "Tl=MT", on_word},
    {"atom" SPACES ".add.noftz.(f16|bf16)(|x2) d, [at], b", "Tl=MT", on_word},
    {"atom" SPACES ".cas.b(16|32|64) d, [at], b, c", "Tl=MTT", on_word},
    {"atom.(relaxed.cta|acquire.gpu|acq_rel.sys).global.add.u32 d, [at+4], b", "Tl=MT", on_word},
    {"atom" SPACES ".(exch.b128 old, [at], new|cas.b128 old, [at], old, new)", "ll=llll",
     ".reg .b128 old, new; mov.b128 old, {c, b}; mov.b128 new, {f, c}; st#.v2.b64 [at], {a, b}; *;"
     "mov.b128 {d, _}, old; ld#.b64 e, [at+8]"},
    {"atom.global.(add.v2.f32|add.noftz.v2.f16x2|min.noftz.v2.f16x2|max.noftz.v2.bf16x2) {x, y}, "
     "[at], {b, c}",
     "ll=MTT", ".reg .b32 x, y; st#.b64 [at], a; *; mov.b64 d, {x, y}; ld#.b64 e, [at]"},
    {"red" SPACES ".(and|or|xor).b(32|64) [at], b", "l=MT", on_word_alone},
    {"red" SPACES ".(add.u32|add.s32|add.u64|inc.u32|dec.u32|add.f32|add.f64) [at], b", "l=MT",
     on_word_alone},
    {"red" SPACES ".(min|max).(u|s)(32|64) [at], b", "l=MT", on_word_alone},
    {"red" SPACES ".add.noftz.(f16|bf16)(|x2) [at], b", "l=MT", on_word_alone},
    {"red.global.(add|min|max).noftz.v4.(f16|bf16) [at], {b, c, c, b}", "l=MTT", on_word_alone},

    // Warps and blocks
    {"shfl.sync.(up|down|bfly|idx).b32 d|e, a, b, c, -1", "Tp=Tns"},
    {"shfl.sync.(up|down|bfly|idx).b32 d, a, 3, (0|31|0x1800|0x181F), -1", "T=T"},
    {"vote.sync.(all|any|uni).pred d, (|!)a, -1", "p=v"},
    {"vote.sync.ballot.b32 d, (|!)a, -1", "w=v"},
    {"vote.sync.(all|any|uni).pred x, a, e", "ww=vv",
     ".reg .pred x; vote.sync.ballot.b32 e, b, -1; mov.pred x, 0; @b *; selp.b32 d, 1, 0, x"},
    {"vote.sync.ballot.b32 d, a, e", "ww=vv", among_some},
    {"match.any.sync.b(32|64) d, a, -1", "w=A"},
    {"match.all.sync.b(32|64) d|e, a, -1", "wp=A"},
    {"match.(any|all).sync.b32 d, a, e", "ww=Av", among_some},
    {"redux.sync.(add.s32|add.u32|min.s32|min.u32|max.s32|max.u32) d, a, -1", "T=T"},
    {"redux.sync.(and|or|xor).b32 d, a, -1", "T=A"},
    {"redux.sync.(add.s32|min.u32|max.s32|and.b32) d, a, e", "ww=Tv", among_some},
    {"activemask.b32 d", "ww=vv", among_some},
    {"elect.sync d|e, -1", "wp=v"},
    {"elect.sync d|a, e", "ww=vp", among_some},
    {"(bar|barrier).red.popc.u32 d, 1, (|!)a", "w=v"},
    {"(bar|barrier).red.(and|or).pred d, 0, (|128, )(|!)a", "p=v"},

    // Loads, stores and copies
    {"ld(.global|.shared|.local|).(u|s)(8|16) d, [at+6]", "h=ll", from_memory},
    {"ld(.global|.shared|.local|).(u|s)(8|16|32) d, [at+4]", "w=ll", from_memory},
    {"ld(.global|.shared|.local|).(u|s)(8|16|32|64) d, [at+8]", "l=ll", from_memory},
    {"ld.(volatile.shared|global.cg|global.cv|relaxed.gpu|acquire.cta.shared).s8 d, [at+11]",
     "w=ll", from_memory},
    {"ld.global.nc.(s8|u16|s32) d, [%0+4]", "l=l"},
    {"ld.const.(u|s)(8|16|32|64) d, [at+8]", "l="},
    {"ld.const.v2.u64 {d, e}, [at]", "ll="},
    {"ld(.global|.shared|.local|).v2.(u8|s8|s16|b32) {r2, r1}, [at+8]", "ll=llll", to_pieces},
    {"ld(.global|.shared|.local|).v4.(u8|s8|s16|b32) {r3, r1, r0, r2}, [at]", "ll=llll", to_pieces},
    {"st(.global|.shared|.local|).b(8|16|32|64) [at+8], c", "ll=lll", on_memory},
    {"st(.global|.shared|.local|).v2.b(8|16|32) [at+8], {r2, r1}", "ll=llll", from_pieces},
    {"st(.global|.shared|.local|).v4.b(8|16|32) [at], {r3, r1, 5, r2}", "ll=llll", from_pieces},
    {"st" SPACES ".b128 [at], x; ld.relaxed.gpu.b128 y, [%1]", "ll=llll",
     ".reg .b128 x, y; st.global.v2.b64 [%1], {a, b}; mov.b128 x, {c, f}; *; mov.b128 {d, e}, y"},
    {"isspacep.(global|shared|local|const) d, %5", "p="},
    {"cp.async.(ca.shared.global [%2+4], [%1+8], 4|ca.shared.global [%2], [%1+8], 8)(|, 0|, 3)",
     "ll=ll", copying},
    {"cp.async.(ca|cg).shared.global [%2], [%1], 16(|, 0|, 7|, 16|, c)", "ll=llp", copying},
    {"cp.async.cg.shared.global [%2], [%1], 16, size", "ll=lln",
     ".reg .b32 size; rem.u32 size, c, 17; st.global.v2.b64 [%1], {a, b}; *; cp.async.wait_all;"
     "ld.shared.v2.b64 {d, e}, [%2]"},
};
