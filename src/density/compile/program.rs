//! The compiler's output: instructions in static single assignment form, each with its register.

use std::sync::Arc;

use crate::density::graph::ops::{Blend, Cell, Op, Search};
use crate::density::graph::{NodeId, Profiler};
use crate::density::landforms::Landform;

/// Instructions that compute several outputs together, sharing what they have in common.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// In three sections: the constants; the *column* instructions, which do not vary with y and run once for a batch;
    /// and the *row* instructions, which run for each height.
    pub(crate) instructions: Vec<Instruction>,
    /// The index of the first column instruction.
    pub(crate) column_start: usize,
    /// The index of the first row instruction.
    pub(crate) row_start: usize,
    /// The instruction that gives each output: in `f64` for scattered points, otherwise in `f32`.
    pub(crate) outputs: Vec<usize>,
    /// The column instructions that row instructions or the caller read.
    pub(crate) live_columns: Vec<usize>,
    /// The constants that have a register.
    pub(crate) constants_in_registers: Vec<usize>,
    pub(crate) f32_registers: usize,
    pub(crate) f64_registers: usize,
    /// How many noise samples it shares with another program.
    pub(crate) shared_noises: usize,
    pub(crate) profiler: Option<Profiler>,
    pub(super) inputs: Vec<NodeId>,
}

impl Program {
    /// The arguments of the `interpolated` nodes, in the order in which the caller supplies them.
    pub fn inputs(&self) -> &[NodeId] {
        &self.inputs
    }

    /// Whether its row instructions or its outputs read any column instruction.
    pub(crate) fn reads_columns(&self) -> bool {
        !self.live_columns.is_empty()
    }

    /// Whether it has any row instructions.
    pub(crate) fn reads_y(&self) -> bool {
        self.row_start < self.instructions.len()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub opcode: Opcode,
    /// Indices of earlier instructions.
    pub operands: Box<[usize]>,
    pub class: RegisterClass,
    /// Among the registers of its precision. A constant has one only if it is in [`Program::constants_in_registers`].
    pub register: usize,
    /// Whether the result differs from one column to the next.
    pub varies_xz: bool,
    /// For an instruction that [is scalar](Self::is_scalar): whether its result must be copied to every lane.
    pub is_broadcast: bool,
    /// For a noise: how many octaves the stride can show.
    pub octaves: usize,
    /// For a noise: no value of those octaves is larger.
    pub limit: f64,
    /// The node that it was emitted for.
    pub node: Option<NodeId>,
    /// That node's digest in its graph.
    pub digest: u64,
    pub shared_noise: Option<SharedNoise>,
    /// Whether nothing reads its result any more, since a shared sample is loaded in its place.
    pub is_dead: bool,
}

impl Instruction {
    /// Whether it is arithmetic on y alone. That is computed in the first lane of each row only.
    #[inline(always)]
    pub fn is_scalar(&self) -> bool {
        let is_arithmetic = matches!(
            self.opcode,
            Opcode::Convert
                | Opcode::Op(
                    Op::Coordinate(_)
                        | Op::Unary(_)
                        | Op::Binary(_)
                        | Op::Transcendental(_)
                        | Op::IfBelow
                        | Op::Table(_)
                )
        );
        is_arithmetic && self.class.varies_y && !self.varies_xz
    }

    #[inline(always)]
    pub fn constant(&self) -> Option<f64> {
        if let Opcode::Op(Op::Constant(bits)) = self.opcode { Some(f64::from_bits(bits)) } else { None }
    }
}

/// What an instruction does.
#[derive(Clone, Debug)]
pub(crate) enum Opcode {
    Op(Op),
    /// Changes the precision.
    Convert,
    /// The caller's input of this index.
    Input(usize),
    /// A search, with the program of its density.
    Search(Search, Arc<Program>),
    /// A blend, with the program of its fields.
    Blend(Arc<Blend>, Arc<Program>),
    Trilinear(Arc<Trilinear>),
    /// Every output of a landform, for samples that are this many blocks apart. Each row of its register has them all.
    Landform(Landform, f64),
    /// The one with this index of its operand's outputs.
    Output(usize),
}

/// An interpolation with a cell size of its own.
#[derive(Debug)]
pub(crate) struct Trilinear {
    pub cell: Cell,
    /// Whether the columns are a cell apart or more. Each is then sampled where it is, and only y is interpolated.
    pub is_far: bool,
    /// Computes the function at the corners. It is for scattered points if y differs from lane to lane.
    pub corners: Arc<Program>,
    /// Equal for those that have the same values at the same corners.
    pub key: (u64, Cell, u32),
}

/// The kind of register that holds an instruction's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RegisterClass {
    /// Otherwise it is `f32`.
    pub is_f64: bool,
    /// If so it has a row for each height, and otherwise one row for them all.
    pub varies_y: bool,
    /// How many values each row has.
    pub outputs: usize,
}

/// What an instruction does with one of its evaluator's shared noise samples, which is given by index.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SharedNoise {
    /// Samples the noise, and stores a copy there.
    Store(usize),
    /// Loads its result from there, and samples nothing.
    Load(usize),
}
