//! Breakout for two paddles, in plain Bevy. Nothing here knows of tickwright.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub const FIELD: Vec2 = Vec2::new(640.0, 480.0);
const PADDLE: Vec2 = Vec2::new(96.0, 12.0);
const BRICK: Vec2 = Vec2::new(56.0, 18.0);
const BALL: Vec2 = Vec2::splat(12.0);
const BALL_SPEED: f32 = 380.0;
const PADDLE_SPEED: f32 = 420.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Score>()
        .init_resource::<Intents>()
        .add_systems(Startup, set_up)
        .add_systems(FixedFirst, read_keys)
        .add_systems(FixedUpdate, (move_paddles, serve, move_ball, bounce, refill).chain())
        .add_systems(Update, (paint_bricks, show_score));
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[require(Sprite::from_color(Color::srgb(0.85, 0.88, 0.95), PADDLE))]
pub struct Paddle(pub usize);

#[derive(Component, Clone, Serialize, Deserialize)]
#[require(Sprite::from_color(Color::srgb(1.0, 0.8, 0.25), BALL))]
pub struct Ball {
    velocity: Vec2,
    /// The paddle that it waits on.
    #[entities]
    server: Option<Entity>,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[require(Sprite::from_color(Color::WHITE, BRICK))]
pub struct Brick {
    row: u8,
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Score(pub u32);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub steer: i8,
    pub serve: bool,
}

#[derive(Resource, Default)]
pub struct Intents(pub [Intent; 2]);

#[derive(Component)]
struct ScoreBar;

pub fn intent(player: usize, keys: &ButtonInput<KeyCode>) -> Intent {
    use KeyCode::*;
    let [left, right, serve] = [[ArrowLeft, ArrowRight, Space], [KeyA, KeyD, KeyW]][player];
    Intent {
        steer: i8::from(keys.pressed(right)) - i8::from(keys.pressed(left)),
        serve: keys.just_pressed(serve),
    }
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut intents: ResMut<Intents>) {
    intents.0 = [0, 1].map(|player| intent(player, &keys));
}

fn set_up(mut commands: Commands) {
    let paddles = [(0, 120.0), (1, -120.0)];
    let [first, _] =
        paddles.map(|(player, x)| commands.spawn((Paddle(player), Transform::from_xyz(x, -210.0, 0.0))).id());
    commands.spawn(Ball { velocity: Vec2::ZERO, server: Some(first) });
    let bar = Sprite::from_color(Color::srgb(0.4, 0.9, 0.6), Vec2::new(6.0, 8.0));
    commands.spawn((ScoreBar, bar, Transform::from_xyz(0.0, 228.0, 0.0)));
}

fn move_paddles(time: Res<Time>, intents: Res<Intents>, mut paddles: Query<(&Paddle, &mut Transform)>) {
    let reach = (FIELD.x - PADDLE.x) / 2.0;
    for (paddle, mut transform) in &mut paddles {
        let steer = intents.0.get(paddle.0).map_or(0, |intent| intent.steer.signum());
        let x = transform.translation.x + f32::from(steer) * PADDLE_SPEED * time.delta_secs();
        transform.translation.x = x.clamp(-reach, reach);
    }
}

fn serve(
    intents: Res<Intents>,
    ball: Single<(&mut Ball, &mut Transform)>,
    paddles: Query<(&Paddle, &Transform), Without<Ball>>,
) {
    let (mut ball, mut transform) = ball.into_inner();
    let Some((paddle, at)) = ball.server.and_then(|server| paddles.get(server).ok()) else { return };
    transform.translation = at.translation + Vec3::Y * 14.0;
    if intents.0.get(paddle.0).is_some_and(|intent| intent.serve) {
        *ball = Ball { velocity: Vec2::new(-0.6, 0.8) * BALL_SPEED, server: None };
    }
}

fn move_ball(time: Res<Time>, ball: Single<(&mut Ball, &mut Transform)>) {
    let (mut ball, mut transform) = ball.into_inner();
    transform.translation += (ball.velocity * time.delta_secs()).extend(0.0);
    let (at, wall) = (transform.translation, (FIELD - BALL) / 2.0);
    if at.x.abs() > wall.x {
        ball.velocity.x = ball.velocity.x.copysign(-at.x);
    }
    if at.y > wall.y {
        ball.velocity.y = -ball.velocity.y.abs();
    }
}

fn bounce(
    mut commands: Commands,
    mut score: ResMut<Score>,
    ball: Single<(Entity, &mut Ball, &Transform)>,
    paddles: Query<(Entity, &Paddle, &Transform)>,
    bricks: Query<(Entity, &Transform), With<Brick>>,
) {
    let (entity, mut ball, at) = ball.into_inner();
    let offset = |other: &Transform| (at.translation - other.translation).truncate();
    let touches = |other, size: Vec2| offset(other).abs().cmplt((size + BALL) / 2.0).all();

    let hit: Vec<_> = bricks.iter().filter(|(_, brick)| touches(brick, BRICK)).collect();
    for &(brick, _) in hit.iter() {
        commands.entity(brick).despawn();
    }
    if !hit.is_empty() {
        score.0 += hit.len() as u32;
        ball.velocity.y = -ball.velocity.y;
    }

    let nearest = paddles.iter().min_by_key(|(_, paddle, place)| (offset(place).x.abs() as u32, paddle.0));
    let Some((paddle, _, place)) = nearest else { return };
    if ball.velocity.y < 0.0 && touches(place, PADDLE) {
        ball.velocity = Vec2::new(offset(place).x / PADDLE.x * 2.0, 1.0).normalize() * BALL_SPEED;
    } else if at.translation.y < -FIELD.y / 2.0 {
        commands.entity(entity).despawn();
        commands.spawn((Ball { velocity: Vec2::ZERO, server: Some(paddle) }, *place));
    }
}

fn refill(mut commands: Commands, bricks: Query<(), With<Brick>>) {
    for (row, column) in
        (0..5).flat_map(|row| (0..10).map(move |column| (row, column))).filter(|_| bricks.is_empty())
    {
        let at = Vec2::new(column as f32 - 4.5, 8.0 - f32::from(row)) * (BRICK + 6.0);
        commands.spawn((Brick { row }, Transform::from_translation(at.extend(0.0))));
    }
}

fn paint_bricks(mut bricks: Query<(&Brick, &mut Sprite), Added<Brick>>) {
    for (brick, mut sprite) in &mut bricks {
        sprite.color = Color::hsl(f32::from(brick.row) * 50.0, 0.7, 0.6);
    }
}

fn show_score(score: Res<Score>, mut bar: Single<&mut Transform, With<ScoreBar>>) {
    bar.scale.x = (score.0 % 100) as f32;
}
