//! What `solve` chose, in sentences.

use super::guide::Guidance;
use super::solver::{Proof, Search, Solution, Solver, Stage};
use crate::analysis::group::Mismatch;
use crate::analysis::puzzle::Unfit;
use crate::figures::{bytes, counted, grouped};
use crate::problem::Task;
use crate::search::solve::Exhausted;

const RESTS_ON_HEURISTIC: &str = "Used the heuristic of the rules, so the answer rests on its never overestimating.";

#[derive(Clone, Debug, Default)]
pub(crate) struct Account {
    /// Short sentences on what was chosen.
    pub(crate) method: Vec<String>,
    /// Why there is no path, as a clause, unless it is that a search like that of `path` ran out of states.
    pub(crate) proof: Option<String>,
    /// Whether the answer or the bound is right only if the heuristic of the rules never overestimates.
    pub(crate) rests_on_heuristic: bool,
}

/// Why nothing was derived.
pub(super) enum Hindrance {
    EngineTier,
    SeveralStarts,
    NoGoal,
    Memory,
    Open(String),
    Unfit(Unfit),
}

impl Hindrance {
    pub(super) fn reason(&self) -> &str {
        match self {
            Self::EngineTier => "the rules were kept in the engine",
            Self::SeveralStarts => "there are several starts",
            Self::NoGoal => "there is no goal",
            Self::Memory => "the smallest tables need more memory than is allowed",
            Self::Open(reason) => reason,
            Self::Unfit(Unfit::SeveralShapes) => "the states have more than one shape",
            Self::Unfit(Unfit::ManyValues) => "a state has more than 256 parts, or a part more than 256 values",
            Self::Unfit(Unfit::ManyCases) => "the moves fall into too many cases",
            Self::Unfit(Unfit::Costs) => "some costs are floats, or above 16 million",
            Self::Unfit(Unfit::GoalTest) => "the goal test does not compile, or falls into too many cases",
        }
    }
}

pub(super) fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::BuildingTables => "building tables",
        Stage::Searching(Search::TwoWay) => "two-way search",
        Stage::Searching(Search::OneWay) => "blind search",
        Stage::Searching(Search::Deepening) => "IDA*",
        Stage::Searching(Search::BestFirst) => "A*",
    }
}

impl Account {
    pub(super) fn of_path(task: &Task, hindrance: Option<Hindrance>) -> Self {
        let rests_on_heuristic = task.conventions.heuristic.is_some();
        let mut method = vec![match hindrance {
            Some(hindrance) => format!("Searched as `path` does, since {}.", hindrance.reason()),
            None => "Searched as `path` does, and was done before anything was derived.".into(),
        }];
        method.extend(rests_on_heuristic.then(|| RESTS_ON_HEURISTIC.into()));
        Self { method, proof: None, rests_on_heuristic }
    }

    pub(super) fn of_solution(solver: &Solver, solution: &Solution, has_heuristic: bool) -> Self {
        let (mut method, proof) = (Vec::new(), solution.ending.as_ref().ok().and_then(|ending| ending.as_ref().err()));
        let needs_search = matches!(proof, None | Some(Proof::Exhausted(_)));
        let rests_on_heuristic = solution.rests_on_hint && needs_search;
        match (proof, solution.search) {
            (Some(Proof::NoSuchGoal), _) => {
                method.push("Followed each piece through the moves, with no search.".into())
            }
            (Some(Proof::Group(_)), _) => {
                method.push("Worked out the group of permutations that the moves generate.".into())
            }
            (_, Some(Search::TwoWay)) => {
                method.push("Ran the moves backwards too, and searched from the start and the goal at once.".into());
            }
            (_, Some(Search::OneWay)) => {
                method
                    .push("Searched from the start with no estimate, as the goals are too many to start from.".into());
            }
            (_, search) => {
                method.extend(solution.guidance.iter().flat_map(|guidance| heuristic(guidance)));
                method.extend(search.filter(|_| needs_search).map(|search| guided_search(solver, search)));
            }
        }
        if has_heuristic {
            let unused = "The heuristic of the rules added nothing, so the answer does not rest on it.";
            method.push(if rests_on_heuristic { RESTS_ON_HEURISTIC } else { unused }.into());
        }
        Self { method, proof: proof.map(explained), rests_on_heuristic }
    }
}

fn guided_search(solver: &Solver, search: Search) -> String {
    match (search, solver.pruned_pairs() as u64) {
        (Search::Deepening, 0) => "Searched with IDA*.".into(),
        (Search::Deepening, pairs) => {
            format!("Searched with IDA*, leaving out {} of moves that other ways do as well.", counted(pairs, "pair"))
        }
        _ => "Searched with A*, keeping every state.".into(),
    }
}

fn heuristic(guidance: &Guidance) -> Vec<String> {
    let (estimator, mut sentences) = (&guidance.estimator, Vec::new());
    if let Some(relation) = &estimator.relation {
        sentences.push(format!(
            "Counted the wrong neighbours in {} of places, of which a move mends at most {}.",
            counted(relation.links.len() as u64, "pair"),
            relation.most_broken()
        ));
    }
    let tables = estimator.tables();
    if let Some(pieces) = tables.iter().map(|table| table.pieces.len()).max() {
        let combination = match (tables.len(), estimator.charges.is_additive) {
            (1, _) => "",
            (_, true) => ", and added them by sharing out the cost of each move",
            (_, false) => ", and took the largest",
        };
        sentences.push(format!(
            "Built {} of distances for up to {} at a time ({}){combination}.",
            counted(tables.len() as u64, "table"),
            counted(pieces as u64, "piece"),
            bytes(guidance.bytes())
        ));
    }
    match (guidance.is_mirrored, guidance.is_inverted) {
        (true, true) => sentences.push("Also looked up symmetric positions, and the inverse position.".into()),
        (true, false) => sentences.push("Also looked up symmetric positions.".into()),
        (false, true) => sentences.push("Also looked up the inverse position.".into()),
        (false, false) => {}
    }
    sentences
}

fn explained(proof: &Proof) -> String {
    match proof {
        Proof::NoSuchGoal => "no moves can turn the pieces of the start into those that the goal has".into(),
        Proof::Group(Mismatch { placed: 0, .. }) => "one of the pieces can never get to where the goal has it".into(),
        Proof::Group(Mismatch { pieces, placed, arrangements }) => format!(
            "any moves that put a certain {placed} of the {pieces} pieces right leave another one wrong; \
             at most {} arrangements can reach the goal, and the start is not one of them",
            grouped(arrangements)
        ),
        Proof::Abstraction => "some of the pieces cannot get to their goal, even with the others out of the way".into(),
        Proof::Exhausted(Exhausted::FromStart(states)) => {
            format!("the goal is not among the {} that the start can reach", counted(*states, "state"))
        }
        Proof::Exhausted(Exhausted::ToGoal(states)) => {
            format!("the start is not among the {} that can reach the goal", counted(*states, "state"))
        }
        Proof::Exhausted(Exhausted::LiveStates) => {
            "every way from the start was followed until some piece could no longer get to its goal".into()
        }
    }
}
