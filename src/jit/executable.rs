//! Executable memory, and calls into it. All of the code generator's `unsafe` is here.

#![allow(unsafe_code)]

use std::sync::Mutex;

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::values::Retained;
use super::{Failure, STEPS_PER_INSTRUCTION, control};
use crate::model::Routine;

type Entry = unsafe extern "C" fn(key: *const u64, estimate: i64, output: *mut u64) -> i64;

/// The machine code of a routine. It keeps nothing between calls, so threads share it.
pub(crate) struct Function {
    entry: Entry,
    key_words: usize,
    /// The words written if every rule fires, in every turn of its loop.
    most_words: usize,
    /// Never locked: it is only kept, and a lock lets any thread keep it.
    _memory: Mutex<Memory>,
    _retained: Retained,
}

/// Cranelift leaks code unless it is freed by hand.
struct Memory(Option<Box<JITModule>>);

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the only pointer into the module is the `entry` of the function that is being dropped with it.
            unsafe { module.free_memory() }
        }
    }
}

impl Function {
    /// Compiles `routine`. `proceed` is told of the steps of work, as in unfolding, and may refuse.
    pub(crate) fn compile(
        routine: &mut Routine,
        most_instructions: usize,
        proceed: &dyn Fn(usize) -> bool,
    ) -> Result<Self, Failure> {
        let key_words = routine.fields.iter().map(|field| field.word + 1).fold(routine.key_words, usize::max);
        let most_words = routine.most_words();
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [
            ("opt_level", "speed"),
            ("enable_verifier", verifies),
            ("is_pic", "false"),
            ("unwind_info", "false"),
            // A frame may be larger than a page, and must not step over the stack's guard.
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).map_err(|_| Failure::Unavailable)?;
        }
        let target = cranelift_native::builder().map_err(|_| Failure::Unavailable)?;
        let target = target.finish(settings::Flags::new(flags)).map_err(|_| Failure::Unavailable)?;
        let pointer_type = target.pointer_type();
        let mut memory = Memory(None);
        let module = memory.0.insert(Box::new(JITModule::new(JITBuilder::with_isa(target, default_libcall_names()))));

        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        context.func.signature.params.extend([pointer_type, types::I64, pointer_type].map(AbiParam::new));
        context.func.signature.returns.push(AbiParam::new(types::I64));
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let retained = control::write_body(&mut builder, pointer_type, routine, most_instructions, proceed)?;
        builder.finalize(module.target_config());
        if !proceed(context.func.dfg.num_insts() * STEPS_PER_INSTRUCTION) {
            return Err(Failure::Cancelled);
        }

        let id = module.declare_anonymous_function(&context.func.signature).map_err(|_| Failure::Unavailable)?;
        module.define_function(id, &mut context).map_err(|_| Failure::Unavailable)?;
        module.finalize_definitions().map_err(|_| Failure::Unavailable)?;
        // SAFETY: the code was just finalised, with this signature and the platform's C calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Ok(Self { entry, key_words, most_words, _memory: Mutex::new(memory), _retained: retained })
    }

    /// Appends the function's output for the state `key`, or leaves `output` as it was and gives the number of its bail.
    #[inline]
    pub(crate) fn append<const GROUP: usize>(
        &self,
        key: &[u64],
        estimate: i64,
        output: &mut Vec<[u64; GROUP]>,
    ) -> Result<(), usize> {
        assert!(key.len() >= self.key_words);
        output.reserve(self.most_words.div_ceil(GROUP));
        // SAFETY: the code reads `key_words` of the key, writes at most `most_words` into the room just reserved, and
        // otherwise touches only what `_retained` keeps alive, through indices that are held to each table's length.
        let result = unsafe { (self.entry)(key.as_ptr(), estimate, output.spare_capacity_mut().as_mut_ptr().cast()) };
        let Ok(words) = usize::try_from(result) else { return Err(!result as usize) };
        // SAFETY: the code wrote that many words, one after another.
        unsafe { output.set_len(output.len() + words / GROUP) };
        Ok(())
    }
}
