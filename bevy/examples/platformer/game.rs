//! A platformer for two, in plain Bevy and avian. Nothing here knows of tickwright.

use std::time::Duration;

use avian2d::prelude::*;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

const RUN_SPEED: f32 = 220.0;
const JUMP_SPEED: f32 = 430.0;
/// The middle and the size of each.
const GROUND: [[f32; 4]; 5] = [
    [250.0, -40.0, 1000.0, 40.0],
    [-270.0, 120.0, 40.0, 360.0],
    [770.0, 120.0, 40.0, 360.0],
    [-130.0, 40.0, 110.0, 16.0],
    [640.0, 40.0, 110.0, 16.0],
];
const COINS: [[f32; 2]; 6] =
    [[-130.0, 75.0], [-200.0, 0.0], [70.0, 0.0], [120.0, 0.0], [400.0, 60.0], [640.0, 75.0]];

pub fn plugin(app: &mut App) {
    app.add_plugins(PhysicsPlugins::default().with_length_unit(32.0))
        .insert_resource(Gravity(Vec2::NEG_Y * 1000.0))
        .init_state::<Screen>()
        .init_resource::<Art>()
        .init_resource::<Score>()
        .init_resource::<Intents>()
        .add_systems(OnEnter(Screen::Menu), show_menu(Screen::Menu, "PLATFORMER"))
        .add_systems(OnEnter(Screen::Won), show_menu(Screen::Won, "YOU HAVE ALL THE COINS"))
        .add_systems(OnEnter(Screen::Playing), (spawn_level, spawn_heroes, spawn_score).chain())
        .add_systems(FixedFirst, read_keys)
        .add_systems(FixedUpdate, (run_and_jump, win).chain().run_if(in_state(Screen::Playing)))
        .add_systems(Update, (change_screen, show_score))
        .add_observer(collect)
        .add_observer(|_: On<Jump>, mut commands: Commands, art: Res<Art>| play(&mut commands, &art.jump))
        .add_observer(|_: On<Collect>, mut commands: Commands, art: Res<Art>| {
            play(&mut commands, &art.chime)
        });
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Screen {
    #[default]
    Menu,
    Playing,
    Won,
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Hero(pub usize);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Coin;

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Score(pub usize);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub run: i8,
    pub jump: bool,
}

#[derive(Resource, Default)]
pub struct Intents(pub [Intent; 2]);

#[derive(Event)]
struct Jump;

#[derive(Event)]
struct Collect;

#[derive(Component)]
struct ScoreText;

#[derive(Resource)]
struct Art {
    disc: Handle<Image>,
    jump: Handle<Pitch>,
    chime: Handle<Pitch>,
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let mut disc = Image::default();
        let mut size = disc.texture_descriptor.size;
        size.width = 32;
        size.height = 32;
        disc.resize(size);
        for (x, y) in (0..32).flat_map(|x| (0..32).map(move |y| (x, y))) {
            let from_middle = Vec2::new(x as f32, y as f32).distance(Vec2::splat(15.5));
            _ = disc.set_color_at(x, y, Color::WHITE.with_alpha((16.0 - from_middle).clamp(0.0, 1.0)));
        }
        let [jump, chime] =
            [330.0, 990.0].map(|hz| world.add_asset(Pitch::new(hz, Duration::from_millis(70))));
        Self { disc: world.add_asset(disc), jump, chime }
    }
}

impl Art {
    fn disc(&self, color: Color, radius: f32) -> Sprite {
        Sprite {
            color,
            custom_size: Some(Vec2::splat(2.0 * radius)),
            ..Sprite::from_image(self.disc.clone())
        }
    }
}

fn play(commands: &mut Commands, sound: &Handle<Pitch>) {
    commands.spawn((AudioPlayer(sound.clone()), PlaybackSettings::DESPAWN));
}

fn show_menu(screen: Screen, title: &'static str) -> impl Fn(Commands) {
    move |mut commands| {
        let node = Node { margin: UiRect::all(Val::Auto), ..default() };
        commands.spawn((Camera2d, DespawnOnExit(screen)));
        commands.spawn((Text::new(format!("{title}\n\nEnter starts a game.")), node, DespawnOnExit(screen)));
    }
}

fn change_screen(
    keys: Res<ButtonInput<KeyCode>>,
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
) {
    match screen.get() {
        Screen::Playing if keys.just_pressed(KeyCode::Escape) => next.set(Screen::Menu),
        Screen::Menu | Screen::Won if keys.just_pressed(KeyCode::Enter) => next.set(Screen::Playing),
        _ => {}
    }
}

fn block(body: RigidBody, [x, y, width, height]: [f32; 4], color: Color) -> impl Bundle {
    let sprite = Sprite::from_color(color, Vec2::new(width, height));
    (
        body,
        Collider::rectangle(width, height),
        sprite,
        Transform::from_xyz(x, y, 0.0),
        DespawnOnExit(Screen::Playing),
    )
}

fn spawn_level(mut commands: Commands, art: Res<Art>) {
    let stone = Color::srgb(0.3, 0.42, 0.36);
    let wood = Color::srgb(0.72, 0.5, 0.28);
    for place in GROUND {
        commands.spawn(block(RigidBody::Static, place, stone));
    }
    for [x, y] in [[190.0, -6.0], [222.0, -6.0], [206.0, 23.0]] {
        commands.spawn((block(RigidBody::Dynamic, [x, y, 28.0, 28.0], wood), ColliderDensity(0.3)));
    }
    let pivot = commands.spawn(block(RigidBody::Static, [400.0, -4.0, 10.0, 10.0], stone)).id();
    let plank = commands.spawn(block(RigidBody::Dynamic, [400.0, -4.0, 170.0, 8.0], wood)).id();
    commands.spawn((
        RevoluteJoint::new(pivot, plank),
        JointCollisionDisabled,
        DespawnOnExit(Screen::Playing),
    ));
    for [x, y] in COINS {
        let sensor = (Collider::circle(9.0), Sensor);
        let sprite = art.disc(Color::srgb(1.0, 0.82, 0.2), 9.0);
        let place = Transform::from_xyz(x, y, 0.0);
        commands.spawn((Coin, sensor, CollisionEventsEnabled, sprite, place, DespawnOnExit(Screen::Playing)));
    }
}

fn spawn_heroes(mut commands: Commands, art: Res<Art>) {
    for (player, color) in [Color::srgb(0.35, 0.7, 1.0), Color::srgb(1.0, 0.45, 0.55)].into_iter().enumerate()
    {
        let feet =
            ShapeCaster::new(Collider::circle(12.0), Vec2::ZERO, 0.0, Dir2::NEG_Y).with_max_distance(5.0);
        let mut hero = commands.spawn((
            Hero(player),
            (
                RigidBody::Dynamic,
                Collider::circle(14.0),
                LockedAxes::ROTATION_LOCKED,
                feet,
                TransformInterpolation,
            ),
            art.disc(color, 14.0),
            Transform::from_xyz(-50.0 * player as f32, 0.0, 1.0),
            DespawnOnExit(Screen::Playing),
        ));
        if player == 0 {
            hero.with_child((Camera2d, Transform::from_xyz(110.0, 60.0, 0.0)));
        }
    }
}

fn spawn_score(mut commands: Commands, mut score: ResMut<Score>) {
    score.0 = 0;
    let node = Node { margin: UiRect::all(px(10)), ..default() };
    commands.spawn((ScoreText, Text::default(), node, DespawnOnExit(Screen::Playing)));
}

pub fn intent(player: usize, keys: &ButtonInput<KeyCode>) -> Intent {
    use KeyCode::*;
    let [left, right, jump] = [[ArrowLeft, ArrowRight, Space], [KeyA, KeyD, KeyW]][player];
    Intent {
        run: i8::from(keys.pressed(right)) - i8::from(keys.pressed(left)),
        jump: keys.just_pressed(jump),
    }
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut intents: ResMut<Intents>) {
    intents.0 = [0, 1].map(|player| intent(player, &keys));
}

fn run_and_jump(
    mut commands: Commands,
    intents: Res<Intents>,
    mut heroes: Query<(&Hero, &mut LinearVelocity, &ShapeHits)>,
) {
    for (hero, mut velocity, ground) in &mut heroes {
        let intent = intents.0.get(hero.0).copied().unwrap_or_default();
        velocity.x = f32::from(intent.run.signum()) * RUN_SPEED;
        if intent.jump && !ground.is_empty() {
            velocity.y = JUMP_SPEED;
            commands.trigger(Jump);
        }
    }
}

fn collect(
    touch: On<CollisionStart>,
    mut commands: Commands,
    (coins, heroes): (Query<(), With<Coin>>, Query<(), With<Hero>>),
    mut score: ResMut<Score>,
) {
    if coins.contains(touch.collider1) && heroes.contains(touch.collider2) {
        commands.entity(touch.collider1).despawn();
        commands.trigger(Collect);
        score.0 += 1;
    }
}

fn win(score: Res<Score>, mut next: ResMut<NextState<Screen>>) {
    if score.0 == COINS.len() {
        next.set(Screen::Won);
    }
}

fn show_score(score: Res<Score>, mut text: Single<&mut Text, With<ScoreText>>) {
    text.set_if_neq(Text(format!("Coins: {} of {}", score.0, COINS.len())));
}
