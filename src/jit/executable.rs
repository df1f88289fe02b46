//! Executable memory, and calls into it. All of the kernel's `unsafe` is here.

#![allow(unsafe_code)]

use cranelift_codegen::ir::{AbiParam, Type, types};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::values::Retained;
use crate::unfold::Obstacle;

type Entry = unsafe extern "C" fn(key: *const u64, estimate: i64, output: *mut u64) -> i64;

/// Compiled code for the states of one shape.
pub(crate) struct Function {
    entry: Entry,
    /// Whether its successors have yet to be tested with `unsafe/1`.
    pub(crate) keeps_unsafe: bool,
    key_words: usize,
    /// The words written if every rule fires.
    most_words: usize,
    obstacles: Vec<Obstacle>,
    _code: Code,
    _retained: Retained,
}

/// Cranelift leaks code unless it is freed by hand.
struct Code(Option<Box<JITModule>>);

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the only pointer into the module is the `entry` of the function that is being dropped with it.
            unsafe { module.free_memory() }
        }
    }
}

impl Function {
    /// `write_body` must read at most `key_words` of the key, write at most `most_words`, and return their number or
    /// the complement of an index into `obstacles`.
    pub(super) fn build(
        key_words: usize,
        most_words: usize,
        obstacles: Vec<Obstacle>,
        write_body: impl FnOnce(&mut FunctionBuilder<'_>, Type) -> Result<Retained, String>,
    ) -> Result<Self, String> {
        let unavailable = |error: &dyn std::fmt::Display| format!("this system does not run generated code: {error}");
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in
            [("opt_level", "speed"), ("enable_verifier", verifies), ("is_pic", "false"), ("unwind_info", "false")]
        {
            flags.set(name, value).map_err(|error| unavailable(&error))?;
        }
        let target = cranelift_native::builder().map_err(|error| unavailable(&error))?;
        let target = target.finish(settings::Flags::new(flags)).map_err(|error| unavailable(&error))?;
        let pointer_type = target.pointer_type();
        let mut code = Code(None);
        let module = code.0.insert(Box::new(JITModule::new(JITBuilder::with_isa(target, default_libcall_names()))));

        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        context.func.signature.params.extend([pointer_type, types::I64, pointer_type].map(AbiParam::new));
        context.func.signature.returns.push(AbiParam::new(types::I64));
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let retained = write_body(&mut builder, pointer_type)?;
        builder.finalize(module.target_config());

        let id = module.declare_anonymous_function(&context.func.signature).map_err(|error| unavailable(&error))?;
        module.define_function(id, &mut context).map_err(|error| unavailable(&error))?;
        module.finalize_definitions().map_err(|error| unavailable(&error))?;
        // SAFETY: the code was just finalised, with this signature and the platform's C calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Ok(Self { entry, keeps_unsafe: false, key_words, most_words, obstacles, _code: code, _retained: retained })
    }

    /// Appends the function's output for the state `key`, or leaves `output` as it was and says why it bailed.
    #[inline]
    pub(crate) fn append<const GROUP: usize>(
        &self,
        key: &[u64],
        estimate: i64,
        output: &mut Vec<[u64; GROUP]>,
    ) -> Result<(), &Obstacle> {
        assert!(key.len() >= self.key_words);
        output.reserve(self.most_words.div_ceil(GROUP));
        // SAFETY: the code reads `key_words` of the key, writes at most `most_words` into the room just reserved, and
        // otherwise touches only what `_retained` keeps alive, through indices that are masked to each table's length.
        let result = unsafe { (self.entry)(key.as_ptr(), estimate, output.spare_capacity_mut().as_mut_ptr().cast()) };
        let Ok(words) = usize::try_from(result) else { return Err(&self.obstacles[!result as usize]) };
        // SAFETY: the code wrote that many words, one after another.
        unsafe { output.set_len(output.len() + words / GROUP) };
        Ok(())
    }
}
