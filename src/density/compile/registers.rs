//! Linear-scan register allocation. A register is reused once its last reader has run, which keeps the working set in
//! cache.

use std::collections::HashMap;

use super::program::{Instruction, Opcode, Program, RegisterClass};
use crate::density::graph::ops::{BinaryOp, Op};

/// In place of the index of a last reader: the register is not to be freed.
const KEEP: usize = usize::MAX;

/// Gives each instruction its register. The program must be sorted into its sections.
pub(super) fn allocate(program: &mut Program) {
    let mut last_reads = last_reads(program);
    program.live_columns =
        (program.column_start..program.row_start).filter(|&index| last_reads[index] == KEEP).collect();
    program.constants_in_registers = constants_read_by_lane(program);
    for index in scalars_read_by_lane(program) {
        program.instructions[index].is_broadcast = true;
    }

    let mut free: HashMap<RegisterClass, Vec<usize>> = HashMap::new();
    let constants = program.constants_in_registers.iter().copied();
    for index in constants.chain(program.column_start..program.instructions.len()) {
        let class = program.instructions[index].class;
        program.instructions[index].register = match free.entry(class).or_default().pop() {
            Some(register) => register,
            None => {
                let count = if class.is_f64 { &mut program.f64_registers } else { &mut program.f32_registers };
                *count += 1;
                *count - 1
            }
        };
        for &operand in &program.instructions[index].operands {
            if last_reads[operand] == index {
                // An operand that is named twice must be freed only once.
                last_reads[operand] = KEEP;
                let Instruction { class, register, .. } = program.instructions[operand];
                free.entry(class).or_default().push(register);
            }
        }
    }
}

/// Liveness: for each instruction, the last one that reads it.
fn last_reads(program: &Program) -> Vec<usize> {
    let mut last_reads = vec![0; program.instructions.len()];
    for (index, instruction) in program.instructions.iter().enumerate() {
        for &operand in &instruction.operands {
            // Row instructions run many times over the same columns.
            let is_read_again = instruction.class.varies_y && operand < program.row_start;
            last_reads[operand] = if is_read_again { KEEP } else { index };
        }
    }
    for &output in &program.outputs {
        last_reads[output] = KEEP;
    }
    last_reads[..program.column_start].fill(KEEP);
    last_reads
}

/// The scalar instructions of which more than the first lane is read.
fn scalars_read_by_lane(program: &Program) -> Vec<usize> {
    let mut read = program.outputs.clone();
    for instruction in program.instructions.iter().filter(|instruction| !instruction.is_scalar()) {
        match (&instruction.opcode, &*instruction.operands) {
            // Not `min` or `max`, which pruning can turn into a copy.
            (Opcode::Op(Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div)), _) => {}
            (Opcode::Op(Op::Noise(noise)), &[x, _, z]) if noise.reads_uniform_y_once() && !instruction.class.is_f64 => {
                read.extend([x, z])
            }
            (_, operands) => read.extend(operands),
        }
    }
    read.retain(|&index| program.instructions[index].is_scalar());
    read
}

/// The constants that need a register. Most do not: a binary operation takes one as an immediate operand.
fn constants_read_by_lane(program: &Program) -> Vec<usize> {
    let mut read = program.outputs.clone();
    for instruction in &program.instructions[program.column_start..] {
        match (&instruction.opcode, &*instruction.operands) {
            (Opcode::Op(Op::Binary(_)), &[a, b]) if b < program.column_start => read.push(a),
            (Opcode::Op(Op::Binary(_)), _) => {}
            (_, operands) => read.extend(operands),
        }
    }
    read.retain(|&index| index < program.column_start);
    read.sort_unstable();
    read.dedup();
    read
}
